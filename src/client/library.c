#include "client/library.h"

#include "client/announcements.h"
#include "client/device.h"
#include "client/last_error.h"
#include "os/guest.h"
#include "os/processor.h"
#include "wire/bell.h"

#include <stdlib.h>
#include <string.h>

/* Sleeping on the lock costs far more than it is ever held for. */
enum { LOCK_ATTEMPTS = 400 };
#define UNLOAD_PATIENCE_NS NS_PER_S

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static wire_bell changes;

/* Its destructor is libc's `free`, which is still there after this library has been unloaded. */
static pthread_key_t message_key;
static _Thread_local caller current;
static _Thread_local cukit_status last_status;

void library_lock(void) {
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        if (pthread_mutex_trylock(&lock) == 0)
            return;
        processor_relax();
    }
    pthread_mutex_lock(&lock);
}

void library_unlock(void) { pthread_mutex_unlock(&lock); }

void library_wait(uint64_t timeout_ns) {
    uint32_t listened = wire_bell_listen(&changes);
    library_unlock();
    wire_bell_sleep(&changes, listened, timeout_ns);
    library_lock();
}

void library_notify(void) { wire_bell_ring(&changes); }

void library_enter(const char *call, cukit_handle subject) {
    current = (caller){call, current.serial + 1};
    library_lock();
    handle_note_device(subject);
}

caller *library_caller(void) { return &current; }

cukit_status library_leave(failure *failed) {
    cukit_status status = failed ? failed->status : CUKIT_OK;
    if (failed) {
        last_status = status;
        last_error_record(current.device, failed);
        free(pthread_getspecific(message_key));
        char *message = strdup(failed->message);
        if (pthread_setspecific(message_key, message) != 0)
            free(message);
        failure_release(failed);
    }
    library_unlock();
    return status;
}

void library_forget_message(void) {
    free(pthread_getspecific(message_key));
    pthread_setspecific(message_key, NULL);
}

const char *cukit_error_message(void) {
    const char *message = pthread_getspecific(message_key);
    return message ? message : last_status == CUKIT_OK ? "" : status_summary(last_status);
}

static void after_fork_in_child(void) {
    devices_forget_all();
    handles_forget_all();
    announcements_forget_all();
    library_unlock();
}

/* No thread of ours may outlive our code. */
static void on_unload(void) {
    /* A host that calls exit() from a signal handler may have interrupted this very thread under the lock.
     * Its workers end with it all the same. */
    for (uint64_t started = os_now_ns(); pthread_mutex_trylock(&lock) != 0; os_yield())
        if (os_now_ns() - started > UNLOAD_PATIENCE_NS)
            return;
    devices_close_all();
    announcements_finish_all();
    handles_free_all();
    last_error_record(0, NULL);
    library_forget_message();
    pthread_key_delete(message_key);
    library_unlock();
}

__attribute__((constructor)) static void on_load(void) {
    pthread_key_create(&message_key, free);
    os_guest_arrive(&(os_guest){library_lock, library_unlock, after_fork_in_child, on_unload});
}
