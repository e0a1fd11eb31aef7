/* Waiting for a change in memory: by polling at first, then asleep. */
#ifndef CUKIT_WIRE_BELL_H
#define CUKIT_WIRE_BELL_H

#include "os/os.h"

/* Ringing costs one load unless someone sleeps. A sleeper listens, checks its condition once more, then
 * sleeps; a ringer changes the condition, then rings. It starts as zero. */
typedef _Atomic uint32_t wire_bell;

uint32_t wire_bell_listen(wire_bell *bell);
void wire_bell_sleep(wire_bell *bell, uint32_t listened, uint64_t timeout_ns);
void wire_bell_ring(wire_bell *bell);

/* Long enough that a 1 kHz loop never sleeps. */
#define WIRE_POLL_NS (2 * NS_PER_MS)
/* While a GPU works. Sleeping adds about 0.2 ms, which is little beside this. */
#define WIRE_BUSY_POLL_NS (20 * NS_PER_MS)
/* While the thread that is waited for needs the waiter's processor. */
#define WIRE_BRIEF_POLL_NS (50 * NS_PER_US)

/* As os_processor_count first gave it. */
unsigned wire_processor_count(void);

typedef struct wire_poll {
    uint64_t started_ns; /* 0 before the first step */
    uint64_t elapsed_ns;
} wire_poll;

/* Pauses briefly, and gives way to other threads if processors are scarce. Returns false without pausing when
 * it is time to sleep: once `limit_ns` has passed since the first step, or sooner on a crowded machine. */
bool wire_poll_step(wire_poll *poll, uint64_t limit_ns);

#endif
