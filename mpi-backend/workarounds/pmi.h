/* Commands to the launcher, for where MPI cannot send them itself. MPICH's speaks PMI-1. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_PMI_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_PMI_H

#include <stdbool.h>

/* Each waits a few seconds at most, and does nothing if there is no connection to a launcher. */
void oriel_pmi_finalize(void);
void oriel_pmi_abort(int status);

/* The same for a launcher that speaks PMIx, as Open MPI's does. The second says whether the
 * launcher has been told. */
void oriel_pmix_finalize(void);
bool oriel_pmix_abort(int status);

#endif
