/* What all the members of a team must agree on in a collective call. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_SIGNATURE_H
#define ORIEL_TOOLS_CHECK_MISUSE_SIGNATURE_H

#include "base/call.h"

#include <stdio.h>

enum { ORIEL_SIGNATURE_ARGUMENTS = 6 };

struct oriel_signature {
    uint64_t routine; /* equal for routines that the standard calls equivalent */
    uint64_t arguments[ORIEL_SIGNATURE_ARGUMENTS];
};

struct oriel_signature oriel_signature_of(const struct oriel_call *call);

/* Prints " with name = value" for each argument whose bit is set. */
void oriel_signature_print(FILE *text, const struct oriel_call *call, unsigned arguments);

/* Whether the named argument's bit is the only one that is set. */
bool oriel_signature_differs_only_in(const struct oriel_call *call, unsigned arguments,
                                     const char *name);

#endif
