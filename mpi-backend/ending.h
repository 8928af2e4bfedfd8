/* Ending MPI, in order or by force. */
#ifndef ORIEL_MPI_BACKEND_ENDING_H
#define ORIEL_MPI_BACKEND_ENDING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Goes up in each round of a wait for other PEs to end, which tells it from a thread that is stuck.
 */
extern atomic_uint oriel_ending_steps;

/* Gives up Oriel's communicator, at the last shmem_finalize. */
void oriel_mpi_disconnect(void);

/* Collective, before oriel_mpi_connect. Does not return if another process is ending MPI. */
void oriel_mpi_await_restart(void);

/* Collective, as the process leaves, and after its exit handlers. A process with a non-zero
 * `status` waits only briefly for the others. Returns false if they have not come, and the job must
 * be aborted.
 *
 * MPI_Finalize frees memory, and may print. If one process `lacks_libc`, because a signal handler
 * has interrupted the holder of such a lock, all leave MPI_Finalize out and only tell the launcher.
 */
bool oriel_mpi_end(int status, bool lacks_libc);

/* The program's MPI_Finalize and MPI_Finalized. The real one is put off if `still_needed`. */
int oriel_mpi_user_finalize(bool still_needed);
bool oriel_mpi_user_finalized(void);

/* Whether this thread is inside MPI, as a signal handler may be. It then cannot call MPI. */
bool oriel_mpi_interrupted(void);

/* An address in MPI's code. */
uintptr_t oriel_mpi_code(void);

/* For a thread that acts on behalf of a signal handler on another thread. */
enum oriel_mpi_caller { ORIEL_NO_HANDLER, ORIEL_HANDLER, ORIEL_HANDLER_INSIDE_MPI };
void oriel_mpi_set_caller(enum oriel_mpi_caller caller);

/* The user has been told why the job ends, so MPI's own text about an abort is to be left out. */
void oriel_mpi_silence_abort(void);

/* The second takes no lock, and so leaves it to the launcher to notice if it cannot be told. */
_Noreturn void oriel_mpi_abort(int status);
_Noreturn void oriel_mpi_abort_from_handler(int status);

#endif
