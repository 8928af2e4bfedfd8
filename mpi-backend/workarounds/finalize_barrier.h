/* Workaround finalize-barrier: brings all PEs to MPICH 4.0's MPI_Finalize in a state where it
 * cannot hang. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_FINALIZE_BARRIER_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_FINALIZE_BARRIER_H

/* Collective, and the last use of MPI before its connections close. */
void oriel_mpi_finalize_barrier(void);

#endif
