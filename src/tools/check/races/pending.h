/* This PE's contexts: their fences, and the histories in which they have incomplete operations. */
#ifndef ORIEL_TOOLS_CHECK_RACES_PENDING_H
#define ORIEL_TOOLS_CHECK_RACES_PENDING_H

#include "contexts/context.h"
#include "tools/check/races/history.h"

void oriel_pending_start(void);
void oriel_pending_stop(void);

/* The operation of a call or an access by this PE. `context` may be NULL. */
struct oriel_operation oriel_operation_at(struct oriel_site site,
                                          const struct oriel_context *context, int target,
                                          enum oriel_access_kind kind);

/* Once an incomplete operation has been recorded in that PE's history. */
void oriel_pending_expect(const struct oriel_operation *operation, int pe);

void oriel_pending_fence(const struct oriel_context *context);

/* Completes the context's operations on one PE, or with -1 on all. Returns its number. */
uint32_t oriel_pending_quiet(const struct oriel_context *context, int pe);

/* Calls `act` with each context of the team that has been used, and -1. */
void oriel_pending_each_context(const struct oriel_team *team,
                                void (*act)(const struct oriel_context *context, int pe));

bool oriel_pending_exists(void);

#endif
