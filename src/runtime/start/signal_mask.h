/* A signal that is sent to the process is for the program's threads, which may block it and take it
 * with sigwait. MPI's threads inherit the mask of the thread that starts MPI, so that thread blocks
 * such signals during start-up. */
#ifndef ORIEL_RUNTIME_START_SIGNAL_MASK_H
#define ORIEL_RUNTIME_START_SIGNAL_MASK_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

struct oriel_saved_mask {
    bool changed, mpi_is_older;
    struct oriel_thread *older_threads;
    size_t older_count;
    sigset_t mask;
    pthread_t substitute;
    _Atomic uint32_t done;
};

/* Meanwhile another thread has the caller's mask, so a start-up that hangs can be interrupted. */
void oriel_mask_signals_for_start(struct oriel_saved_mask *saved);

/* Also notes which threads have been started since. */
void oriel_restore_signal_mask(struct oriel_saved_mask *saved);

#endif
