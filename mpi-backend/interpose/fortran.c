/* The same replacements for Fortran, whose MPI bindings may go straight to PMPI. mpi_f08 has names
 * of its own, and may leave `error` out. An INTEGER is an int, as for OpenSHMEM's own routines:
 * MPI's standard ABI has no MPI_Fint. */
#include "mpi-backend/interpose/replacement.h"

#include <mpi.h>
#include <stddef.h>

static void report(int *error, int code) {
    if (error) *error = code;
}

ORIEL_REPLACEMENT void mpi_init_(int *error) { report(error, MPI_Init(NULL, NULL)); }

ORIEL_REPLACEMENT void mpi_init_thread_(const int *required, int *provided, int *error) {
    report(error, MPI_Init_thread(NULL, NULL, *required, provided));
}

ORIEL_REPLACEMENT void mpi_finalize_(int *error) { report(error, MPI_Finalize()); }

ORIEL_REPLACEMENT void mpi_finalized_(int *flag, int *error) { report(error, MPI_Finalized(flag)); }

ORIEL_REPLACEMENT void mpi_init_f08_(int *error) { mpi_init_(error); }

ORIEL_REPLACEMENT void mpi_init_thread_f08_(const int *required, int *provided, int *error) {
    mpi_init_thread_(required, provided, error);
}

ORIEL_REPLACEMENT void mpi_finalize_f08_(int *error) { mpi_finalize_(error); }

ORIEL_REPLACEMENT void mpi_finalized_f08_(int *flag, int *error) { mpi_finalized_(flag, error); }
