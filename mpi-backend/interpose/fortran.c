/* The same replacements for Fortran, whose MPI bindings may go straight to PMPI. mpi_f08 has names
 * of its own, and may leave `error` out. */
#include <mpi.h>
#include <stddef.h>

#define ORIEL_REPLACEMENT __attribute__((weak, visibility("default")))

static void report(MPI_Fint *error, int code) {
    if (error) *error = code;
}

ORIEL_REPLACEMENT void mpi_init_(MPI_Fint *error) { report(error, MPI_Init(NULL, NULL)); }

ORIEL_REPLACEMENT void mpi_init_thread_(const MPI_Fint *required, MPI_Fint *provided,
                                        MPI_Fint *error) {
    report(error, MPI_Init_thread(NULL, NULL, *required, provided));
}

ORIEL_REPLACEMENT void mpi_finalize_(MPI_Fint *error) { report(error, MPI_Finalize()); }

ORIEL_REPLACEMENT void mpi_finalized_(MPI_Fint *flag, MPI_Fint *error) {
    report(error, MPI_Finalized(flag));
}

ORIEL_REPLACEMENT void mpi_init_f08_(MPI_Fint *error) { mpi_init_(error); }

ORIEL_REPLACEMENT void mpi_init_thread_f08_(const MPI_Fint *required, MPI_Fint *provided,
                                            MPI_Fint *error) {
    mpi_init_thread_(required, provided, error);
}

ORIEL_REPLACEMENT void mpi_finalize_f08_(MPI_Fint *error) { mpi_finalize_(error); }

ORIEL_REPLACEMENT void mpi_finalized_f08_(MPI_Fint *flag, MPI_Fint *error) {
    mpi_finalized_(flag, error);
}
