/* Every fault of an MPI library that Oriel works around. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_H

#include <stdbool.h>
#include <stdio.h>

enum oriel_workaround {
    ORIEL_WORKAROUND_WHOLE_PAGES,
    ORIEL_WORKAROUND_ODD_LAST_SIZE,
    ORIEL_WORKAROUND_OWN_ALIGNMENT,
    ORIEL_WORKAROUND_ONE_ATOMIC_WINDOW,
    ORIEL_WORKAROUND_FULL_FLUSH,
    ORIEL_WORKAROUND_FLUSH_EACH,
    ORIEL_WORKAROUND_OWN_REDUCTIONS,
    ORIEL_WORKAROUND_PROBE_FIRST,
    ORIEL_WORKAROUND_BITWISE_BY_SWAP,
    ORIEL_WORKAROUND_LONE_PE,
    ORIEL_WORKAROUND_OSC_COMPONENT,
    ORIEL_WORKAROUND_PT2PT,
    ORIEL_WORKAROUND_FLUSH_TARGETS,
    ORIEL_WORKAROUND_NO_FLUSH_ALL,
    ORIEL_WORKAROUND_EARLY_FLUSH,
    ORIEL_WORKAROUND_LOCKED_FLUSH,
    ORIEL_WORKAROUND_BLOCKING_ATOMICS,
    ORIEL_WORKAROUND_BLOCKING_RGET,
    ORIEL_WORKAROUND_FINALIZE_BARRIER,
    ORIEL_WORKAROUND_QUIET_END,
    ORIEL_WORKAROUND_PMI_ABORT,
    ORIEL_WORKAROUND_HEARTBEAT,
    ORIEL_WORKAROUND_EARLY_UNLINK,
    ORIEL_WORKAROUND_INDEXED_ATOMICS,
    ORIEL_WORKAROUND_HOST_MATE_STORE,
    ORIEL_WORKAROUND_UNLOCKED_STORE,
    ORIEL_WORKAROUND_FORCED_YIELD,
    ORIEL_WORKAROUNDS,
};

bool oriel_workaround_on(enum oriel_workaround workaround);

/* Supplies the defaults that this MPI needs, and returns the thread level that it can bear. */
int oriel_workarounds_before_init(int thread_level, bool needs_rma);

/* For when every PE has started MPI. */
void oriel_workarounds_after_init(void);

void oriel_workarounds_for_job(int npes, int fewest_on_a_host, bool crowded);
void oriel_workarounds_before_finalize(void);
void oriel_workarounds_before_abort(void);

/* Returns if MPI_Abort is safe for a thread that is already inside MPI. */
void oriel_workarounds_abort_inside_mpi(int status);

/* What the user can do when MPI gives no window. */
const char *oriel_workarounds_window_cure(void);

void oriel_workarounds_print(FILE *to);

/* Around MPI calls that may spin until another process runs. */
void oriel_mpi_enter_blocking(void);
void oriel_mpi_leave_blocking(void);

#endif
