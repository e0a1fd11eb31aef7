/* The worker's side of the lanes: gives each one's commands to the device, in order. For the dispatch thread
 * only. */
#ifndef CUKIT_WORKER_LANES_H
#define CUKIT_WORKER_LANES_H

#include "worker/runner.h"
#include "worker/slices.h"

typedef enum lane_state {
    LANE_OPEN,
    LANE_SLICING, /* the next command is running, slice by slice */
    LANE_CALLING, /* the next command is a routine that has yet to return */
    LANE_HALTED   /* the next command has failed, and the client has yet to deal with it */
} lane_state;

typedef struct lane {
    unsigned index;
    wire_lane *shared;
    lane_state state;
    uint32_t position; /* of the next command, in the ring */
    uint32_t issued, signalled, completed;
    backend_load load; /* the heaviest of its launches, until the last has completed */
    uint32_t last_launch;
    bool owes_signal;                  /* the next command signals for its predecessor too */
    uint64_t paced_ns, rests_until_ns; /* while a lull is wanted: since when it has been busy, and its rest */
    slicer slices;
    runner routines;
} lane;

extern lane lanes[WIRE_LANES];

void lanes_init(void);

/* Whether it has given the device anything that has yet to complete. */
bool lane_is_busy(const lane *self);

/* As backend_host.load_beside. */
backend_load lanes_load_beside(unsigned index);

/* Issues at most one command, so that lanes take turns. Returns whether anything happened. */
bool lane_advance(lane *self);

/* Has the device signal what has been issued, where that was left to a later command. */
void lane_signal_issued(lane *self);

/* Whether it cannot issue because the device has enough of its work, some of which will signal. */
bool lane_is_full(const lane *self);

/* Wakes those who wait for commands that have completed. Returns whether any had. */
bool lane_notice_completions(lane *self);

#endif
