/* Whose turn it is. The PEs share one table of their states, and of when each is next due. The PE
 * that has the turn passes it on itself, and all others sleep.
 *
 * Each function acts for the calling PE. One thread at a time may call them, but any thread may
 * call those for a run that is not exact. */
#ifndef ORIEL_TOOLS_SIMULATE_TURNS_H
#define ORIEL_TOOLS_SIMULATE_TURNS_H

#include "base/group.h"
#include "tools/simulate/policy.h"

#define ORIEL_NEVER UINT64_MAX

/* A plain store wakes nobody, so after this many steps for each PE every waiter looks again. */
enum { ORIEL_STEPS_A_RECHECK = 64 };

enum oriel_turn_state {
    ORIEL_IN_COLLECTIVE, /* its members perform it side by side, and nobody has the turn */
    ORIEL_RUNNABLE,
    ORIEL_AWAITS_DELIVERY, /* of one of its own operations */
    ORIEL_AWAITS_WRITE,    /* to its memory */
    ORIEL_AWAITS_UNLOCK,
    ORIEL_AWAITS_ARRIVALS, /* at a collective */
    ORIEL_AWAY,            /* it has lost its turn, and runs beside the others */
    ORIEL_FINISHED,        /* it has finalized or exited */
};

enum oriel_turn {
    ORIEL_TURN_RUN,
    ORIEL_TURN_DELIVER,
    ORIEL_TURN_DEADLOCK, /* every PE gets this, if none can run */
    ORIEL_TURN_RELEASED, /* every PE gets this, once the schedule is over or given up */
};

/* Collective. The PEs start as if in a collective. Returns false if they cannot share memory. */
bool oriel_turns_start(const struct oriel_call *call, const struct oriel_policy *chosen);
void oriel_turns_stop(void);

/* How often the turn has been passed on or kept. */
uint64_t oriel_turns_steps(void);

uint64_t oriel_turns_due(void);

/* These say what the PE needs for its next step. It has the turn, or comes from a collective or
 * from being away. */
void oriel_turns_run_at(uint64_t due);
void oriel_turns_block(enum oriel_turn_state state);
void oriel_turns_block_on_lock(struct oriel_place lock);
void oriel_turns_arrive(const struct oriel_group *group);

/* Passes the turn to whoever is due first, and sleeps until this PE has something to do. */
enum oriel_turn oriel_turns_await(uint64_t delivery_due);

/* These wake whoever waits for what this PE has done at `now`. */
void oriel_turns_wrote_to(int pe, uint64_t now);
void oriel_turns_delivered(uint64_t now);
void oriel_turns_unlocked(struct oriel_place lock, uint64_t now);

/* Counts all that may end another PE's loop: deliveries, and calls that do more than look. */
void oriel_turns_count_change(void);
uint64_t oriel_turns_changes(void);

/* Any thread may say that the PE polls until there are more than that many changes. If all others
 * do so too or are blocked, that is a deadlock. */
void oriel_turns_mark_spinning(uint64_t changes);
bool oriel_turns_spins(void);

/* Collective after ORIEL_TURN_DEADLOCK: returns false if a PE has given up the schedule instead. */
bool oriel_turns_confirm_deadlock(void);

/* The rest is for runs that are not exact. */

/* Passes the turn on for a PE that makes no call, and has nothing left to deliver. */
void oriel_turns_go_away(void);

/* For a PE that is away, and may have stored to any memory. Returns whether no PE has made or
 * finished a call since the last time. */
bool oriel_turns_wake_waiters(void);

/* Whether this PE is still in a collective that another member has left. */
bool oriel_turns_collective_is_late(void);

/* Gives up the schedule: from now on all PEs run freely. */
void oriel_turns_release(void);
bool oriel_turns_released(void); /* also true at the end of the job */
bool oriel_turns_given_up(void);

/* Marks the run as not exact for the reason with that number. Returns false if it already was. */
bool oriel_turns_mark_inexact(unsigned reason);
bool oriel_turns_inexact(void);

#endif
