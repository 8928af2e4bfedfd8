/* Which threads of this PE are inside MPI on Oriel's behalf. MPI applies other PEs' operations
 * during any such call. Every function here may be called by any thread. */
#ifndef ORIEL_MPI_BACKEND_CALLERS_H
#define ORIEL_MPI_BACKEND_CALLERS_H

#include <stdatomic.h>
#include <stdbool.h>

/* The threads between oriel_mpi_enter_blocking and oriel_mpi_leave_blocking. */
extern atomic_int oriel_mpi_blocked;

/* Around MPI calls that wait for no other process. */
void oriel_mpi_enter(void);
void oriel_mpi_leave(void);

/* Around MPI calls that may spin until another process runs. */
void oriel_mpi_enter_blocking(void);
void oriel_mpi_leave_blocking(void);

/* Returns when every call that is now between oriel_mpi_enter and oriel_mpi_leave has returned. */
void oriel_mpi_await_local_calls(void);

#endif
