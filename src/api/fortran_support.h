/* Support for the Fortran routines that have no equivalent in C. */
#ifndef ORIEL_API_FORTRAN_SUPPORT_H
#define ORIEL_API_FORTRAN_SUPPORT_H

#include "base/call.h"

/* Each returns the standard's status. With `aborts`, an error ends the job instead. */
int oriel_shpalloc(struct oriel_site site, void **address, int words, bool aborts);
int oriel_shpclmove(struct oriel_site site, void **address, int words, bool aborts);
int oriel_shpdeallc(struct oriel_site site, void **address, bool aborts);

/* The type of REAL*16. Ends the job if the C compiler had none like it. */
oriel_type oriel_real16(struct oriel_site site);

#endif
