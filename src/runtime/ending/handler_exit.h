/* Ending from a signal handler. The interrupted code may hold any lock and never goes on, so the
 * handler's thread calls nothing that is unsafe there. A thread that has stood by since start-up
 * does the work, and the handler's thread ends the process if that thread gets stuck. */
#ifndef ORIEL_RUNTIME_ENDING_HANDLER_EXIT_H
#define ORIEL_RUNTIME_ENDING_HANDLER_EXIT_H

#include "platform/interruption.h"

struct oriel_interruption {
    bool in_mpi, in_oriel;
    struct oriel_held_locks held;
};

/* Once, since a signal handler cannot start a thread. */
void oriel_handler_exit_start(void);

/* Returns false at once unless the caller is a signal handler. Otherwise the other thread runs
 * `work`, and this returns true when that has returned. */
bool oriel_run_for_handler(void (*work)(int status, struct oriel_interruption interruption),
                           int status);

/* For a `work` that cannot wait for the other PEs as usual: gives them a short while to exit too,
 * and then ends the job. */
_Noreturn void oriel_give_up_waiting(int status);

#endif
