/* liboriel_mpi: lets a program start and end MPI and OpenSHMEM in any order. MPI starts with
 * whichever comes first, and ends when the process does. It is a library of its own so that
 * liboriel exports no name of MPI's. */
#include "runtime/services.h"

#include <mpi.h>

#define ORIEL_REPLACEMENT __attribute__((weak, visibility("default")))

static const struct oriel_services *core(void) { return shmemx_oriel_services(ORIEL_VERSION); }

ORIEL_REPLACEMENT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    return core()->mpi_acquire(argc, argv, required, provided);
}

ORIEL_REPLACEMENT int MPI_Init(int *argc, char ***argv) {
    int provided;
    return core()->mpi_acquire(argc, argv, MPI_THREAD_SINGLE, &provided);
}

ORIEL_REPLACEMENT int MPI_Finalize(void) { return core()->mpi_release(); }

ORIEL_REPLACEMENT int MPI_Finalized(int *flag) {
    *flag = core()->mpi_released();
    return MPI_SUCCESS;
}
