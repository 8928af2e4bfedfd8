/* A routine of shmem.fh forwards to one of C's, whose name its caller has never written. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_FORTRAN_NAMES_H
#define ORIEL_TOOLS_CHECK_REPORT_FORTRAN_NAMES_H

#include "base/call.h"

/* The Fortran routine's symbol, which is its name and an underscore. NULL unless this thread is in
 * that call, through such a routine in a shared library. */
const char *oriel_fortran_symbol(struct oriel_site site);

#endif
