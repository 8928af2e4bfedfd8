/* Records the library's MPI calls, through MPI's profiling interface. */
#ifndef ORIEL_TEST_WATCHER_H
#define ORIEL_TEST_WATCHER_H

#include <mpi.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MAX_WINDOWS = 40 };

enum event {
    PUT,
    GET,
    FETCH_AND_OP,
    COMPARE_AND_SWAP,
    ACCUMULATE,
    FLUSH,
    FLUSH_ALL,
    LOCK_ALL,
    UNLOCK_ALL,
    FREE,
    EVENTS
};

struct window {
    MPI_Win handle;
    enum { ALLOCATED, ALLOCATED_SHARED, CREATED } origin;
    char *base;
    MPI_Aint size;
    atomic_int counts[EVENTS];
};

extern struct watch {
    int requested_level, provided_level;
    struct window windows[MAX_WINDOWS]; /* in the order of their making */
    int window_count;
    int duplicates_allowed; /* MPI_Win_create fails over the heap after so many */
    MPI_Op last_op;
    atomic_int sends, polls_by_other_threads;
} watch;

bool covers(const struct window *window, const void *address);

/* The windows that have seen the event since the last such question, as a bit for each. */
unsigned long long windows_with(enum event event);

#endif
