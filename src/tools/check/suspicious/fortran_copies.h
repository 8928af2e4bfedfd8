/* Recognizes the temporary copy that a Fortran compiler passes for an array section with gaps. */
#ifndef ORIEL_TOOLS_CHECK_SUSPICIOUS_FORTRAN_COPIES_H
#define ORIEL_TOOLS_CHECK_SUSPICIOUS_FORTRAN_COPIES_H

#include "tools/check/suspicious/typed_call.h"

/* What to say of such an argument, and what to do. */
extern const char oriel_fortran_copy_name[], oriel_fortran_copy_advice[];

/* For an argument of this thread's call that is not symmetric and lies in no variable. */
bool oriel_is_fortran_copy(struct oriel_site site, const void *address);

/* Reports a non-blocking transfer whose local buffer is one. */
void oriel_fortran_copies_check(const struct oriel_typed_call *typed);

#endif
