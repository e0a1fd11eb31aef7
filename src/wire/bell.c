#include "wire/bell.h"

#include "os/processor.h"

/* The low bit says that someone listens. Adding one clears it, and makes the word differ from what any
 * sleeper saw. */
enum { LISTENING = 1 };

/* A client, its worker, and one for everything else. */
enum { PROCESSORS_TO_SPIN = 3 };
#define SPIN_WITHOUT_YIELDING_NS (30 * NS_PER_US)

uint32_t wire_bell_listen(wire_bell *bell) { return atomic_fetch_or(bell, LISTENING) | LISTENING; }

void wire_bell_sleep(wire_bell *bell, uint32_t listened, uint64_t timeout_ns) {
    os_word_wait(bell, listened, timeout_ns);
}

void wire_bell_ring(wire_bell *bell) {
    uint32_t seen = atomic_load(bell);
    if ((seen & LISTENING) && atomic_compare_exchange_strong(bell, &seen, seen + 1))
        os_word_wake(bell);
}

unsigned wire_processor_count(void) {
    static _Atomic unsigned count;
    if (count == 0)
        count = os_processor_count();
    return count;
}

bool wire_poll_step(wire_poll *poll, uint64_t limit_ns) {
    uint64_t now = os_now_ns();
    if (poll->started_ns == 0)
        poll->started_ns = now;
    poll->elapsed_ns = now - poll->started_ns;
    if (poll->elapsed_ns >= limit_ns)
        return false;
    if (poll->elapsed_ns > SPIN_WITHOUT_YIELDING_NS || wire_processor_count() < PROCESSORS_TO_SPIN)
        return os_yield_to_poll();
    processor_relax();
    return true;
}
