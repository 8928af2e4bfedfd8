/* Commands to MPICH's launcher, in PMI-1, for where MPICH cannot send them itself. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_PMI_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_PMI_H

/* Each waits a few seconds at most, and does nothing if there is no connection to a launcher. */
void oriel_pmi_finalize(void);
void oriel_pmi_abort(int status);

#endif
