/* A trail is a PE's latest calls, in memory that its host shares. Its size is fixed. Any thread may
 * call these functions. */
#ifndef ORIEL_TOOLS_CHECK_PICTURE_TRAIL_H
#define ORIEL_TOOLS_CHECK_PICTURE_TRAIL_H

#include "tools/check/report/finding.h"

enum { ORIEL_TRAIL_STEPS = 128, ORIEL_SEEN_WRITES = 2, ORIEL_NO_TARGET = -1 };

/* From ORIEL_STEP_WAIT on, a step synchronizes. ORIEL_STEP_BARRIER is one of all the job's PEs. */
enum oriel_step_kind {
    ORIEL_STEP_OTHER,
    ORIEL_STEP_PUT,
    ORIEL_STEP_GET,
    ORIEL_STEP_ATOMIC,
    ORIEL_STEP_ORDERING,
    ORIEL_STEP_TEST,
    ORIEL_STEP_WAIT,
    ORIEL_STEP_LOCK,
    ORIEL_STEP_COLLECTIVE,
    ORIEL_STEP_BARRIER,
};

/* One call, or the calls that a loop has made from one place without synchronizing. */
struct oriel_step {
    enum oriel_step_kind kind;
    char routine[48];
    oriel_stack_id stack;
    struct oriel_moment moment; /* when the first call began */
    uint64_t barriers;          /* the steps of ORIEL_STEP_BARRIER before it */
    uint64_t calls, unfinished;
    int target;
    bool has_place, targets_vary, places_vary;
    struct oriel_place place;
    /* For a wait or a test, the other PEs' writes that it has seen. Unused ones have no stack. */
    struct oriel_seen_write {
        int pe;
        uint32_t milestone;
        oriel_stack_id stack;
    } seen[ORIEL_SEEN_WRITES];
};

/* The steps are numbered from 0, and lie in a ring. */
struct oriel_trail {
    uint64_t length, barriers;
    struct oriel_step steps[ORIEL_TRAIL_STEPS];
};

static inline uint64_t oriel_trail_oldest(const struct oriel_trail *trail) {
    return trail->length > ORIEL_TRAIL_STEPS ? trail->length - ORIEL_TRAIL_STEPS : 0;
}

/* Collective, and only once. */
void oriel_trails_start(const struct oriel_call *call);

/* Adds a call to this PE's trail, and returns the number of its step. Its end adds what it saw. */
uint64_t oriel_trail_begin_call(const struct oriel_step *call);
void oriel_trail_end_call(uint64_t number, const struct oriel_step *call);

/* Returns false if that trail is on another host, or if a stopped thread has it locked. */
bool oriel_trail_copy(int pe, struct oriel_trail *copy);

#endif
