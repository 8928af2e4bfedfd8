/* What the profiler knows of each routine. scripts/apigen/profiler.py sorts them into kinds. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_KINDS_H
#define ORIEL_TOOLS_PROFILE_RECORD_KINDS_H

#include "tools/profile/generated/routines.h"

#include <stdbool.h>

/* The kinds that move data come first, and overlap with the kinds that wait for other PEs. */
enum kind {
    KIND_PUT,
    KIND_GET,
    KIND_ATOMIC,
    KIND_COLLECTIVE,
    KIND_BARRIER,
    KIND_CONDITION,
    KIND_LOCK,
    KIND_ORDERING,
    KIND_OTHER,
    KINDS,
    MOVING_KINDS = KIND_COLLECTIVE + 1,
    FIRST_WAITING_KIND = KIND_COLLECTIVE,
    WAITING_KINDS = KIND_LOCK + 1 - FIRST_WAITING_KIND,
};

/* What the default regions and the advice need to know beyond the kind. */
enum role {
    ROLE_NONE,
    ROLE_SET_UP,         /* makes a block, a team or a context */
    ROLE_BLOCKING_GET,   /* that has a non-blocking form */
    ROLE_BLOCKING_ADD,   /* an atomic that adds, and waits for the old value */
    ROLE_BLOCKING_FETCH, /* any other that waits for it; a program may poll with these */
    ROLE_QUIET,
    ROLE_MEETING, /* returns only when all its PEs have come */
};

struct routine_info {
    const char *name;
    enum kind kind;
    enum role role;
};

extern const struct routine_info routines[ROUTINES];
extern const char *const kind_names[KINDS];

static inline bool kind_communicates(enum kind kind) {
    return kind < FIRST_WAITING_KIND || kind == KIND_ORDERING;
}

#endif
