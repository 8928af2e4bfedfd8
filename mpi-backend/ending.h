/* Ending MPI, in order or by force. */
#ifndef ORIEL_MPI_BACKEND_ENDING_H
#define ORIEL_MPI_BACKEND_ENDING_H

#include <stdbool.h>

/* Gives up Oriel's communicator, at the last shmem_finalize. */
void oriel_mpi_disconnect(void);

/* Collective, before oriel_mpi_connect. Does not return if another process is ending MPI. */
void oriel_mpi_await_restart(void);

/* Collective, as the process leaves, and after its exit handlers. A process with a non-zero
 * `status` waits only briefly for the others. Returns false if they have not come, and the job must
 * be aborted. */
bool oriel_mpi_end(int status);

/* The program's MPI_Finalize and MPI_Finalized. The real one is put off if `still_needed`. */
int oriel_mpi_user_finalize(bool still_needed);
bool oriel_mpi_user_finalized(void);

/* Whether this thread is inside MPI, as a signal handler may be. It then cannot call MPI. */
bool oriel_mpi_interrupted(void);

_Noreturn void oriel_mpi_abort(int status);

/* For every _exit that the library sees, such as the one inside MPI_Abort. */
void oriel_mpi_before_immediate_exit(void);

#endif
