/* Private contexts, which the program must destroy before their team. */
#ifndef ORIEL_TOOLS_CHECK_MISUSE_PRIVATE_CONTEXTS_H
#define ORIEL_TOOLS_CHECK_MISUSE_PRIVATE_CONTEXTS_H

#include "base/call.h"

/* After a creation, and before a destruction. */
void oriel_private_context_add(const struct oriel_context_call *call);
void oriel_private_context_remove(const struct oriel_context_call *call);

/* Ends the job if the call destroys a team that still has one. */
void oriel_private_contexts_check(const struct oriel_call *call);

#endif
