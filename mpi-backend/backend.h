/* The MPI backend: the only code that includes mpi.h, and the only code that knows an MPI's faults.
 *
 *   runtime.h, ending.h    starting and ending MPI
 *   windows.h              the heap's window, its duplicates, and the globals' window
 *   rma.h, completion.h    puts, gets and atomics, and waiting for them
 *   pings.h                waiting for them outside MPI, so that other PEs are served meanwhile
 *   messages.h             point-to-point messages
 *   capabilities.h         what the layers above may know of this MPI
 *   workarounds/           its faults; private, as internal.h is
 *
 * Invariants: all traffic is on Oriel's own communicator and windows, so none meets the program's.
 * All atomics on a segment go through its first window. Workarounds are chosen at start-up, from
 * the library that is running, and stay fixed while the job runs.
 *
 * Threads: one thread starts and ends the backend, and makes its windows. In between, any thread
 * may call as far as MPI's thread level allows; the callers see to that. */
#ifndef ORIEL_MPI_BACKEND_BACKEND_H
#define ORIEL_MPI_BACKEND_BACKEND_H

#include <stdint.h>
#include <stdio.h>

/* Says what is wrong with ORIEL_WORKAROUNDS, or returns NULL. MPI need not be running. */
const char *oriel_mpi_check_settings(void);

/* What ORIEL_WORKAROUNDS asks for, as a number that PEs can compare. */
uint64_t oriel_mpi_forced_workarounds(void);

/* Completes the choice of workarounds, once oriel_job is filled in. */
void oriel_mpi_adapt_to_job(bool one_container);

/* What the user can do when MPI gives no window. */
const char *oriel_mpi_window_advice(void);

void oriel_mpi_print_workarounds(FILE *to);

#endif
