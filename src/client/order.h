/* Orders work by the memory it uses. Work follows what it depends on into the same lane, where the device
 * keeps it in order at no cost. Independent work takes another lane, and overlaps. */
#ifndef CUKIT_CLIENT_ORDER_H
#define CUKIT_CLIENT_ORDER_H

#include "client/device.h"

typedef struct work {
    /* Given by the caller, who keeps the device and the allocations alive. */
    device_object *owner;
    wire_command_kind kind;
    size_t payload_bytes;
    const memory_access *accesses;
    uint32_t access_count;
    object *subject; /* a kernel or timer, if any */
    bool is_mapping; /* it may use a range that the host has mapped */
    bool is_barrier; /* ordered against everything */
    /* If it only prepares for work that will write this, it follows that memory's users into their lane. */
    const allocation *bound_for;

    /* Set by work_begin or work_hold. */
    connection *on;
    lane *in;
    operation *reserved;
    ticket after[WIRE_LANES];
} work;

/* Reserves a command, and may wait for room. It fails if the device has, or if an input is spoiled. The
 * caller then fills in `reserved`, and submits it without dropping the lock. Addresses are read only now,
 * since they may change during the wait. */
failure *work_begin(work *self);
failure *work_submit(work *self, ticket *out_ticket);

/* Instead of work_begin, for what the caller's thread carries out itself: waits for the work that it depends
 * on, then keeps conflicting work out until work_let_go. It fails as work_begin does, and then holds nothing.
 */
failure *work_hold(work *self);
void work_let_go(work *self);

/* Instead of work_begin: only waits for the work that it depends on. It fails as work_begin does. */
failure *work_await(work *self);

/* Fills new memory with zeros now, instead of at its first use. */
failure *work_zero(allocation *memory);

/* For held work that leaves commands running: later work waits for these, of which each lane has one or 0. */
void work_record(const work *self, const ticket last[WIRE_LANES]);

/* Ends any work, begun or not. A failure spoils what the work should have written; success clears what it
 * overwrites. Returns `failed`. */
failure *work_end(work *self, failure *failed);

/* Whether all work that uses an allocation has completed, as of the last poll. */
bool hazards_are_over(const hazards *self, const connection *on);

#endif
