/* Creates and destroys contexts, and places them on windows. */
#ifndef ORIEL_CONTEXTS_MANAGEMENT_H
#define ORIEL_CONTEXTS_MANAGEMENT_H

#include "contexts/context.h"

/* Returns NULL if there are too many contexts. */
struct oriel_context *oriel_context_create(struct oriel_site site, struct oriel_group *group,
                                           long options);

/* Performs an oriel_context_call. */
void oriel_context_perform(struct oriel_call *call);

/* Sets windows aside for that many of the group's contexts. */
void oriel_contexts_reserve(struct oriel_group *group, int contexts);

/* Destroys the group's contexts, or with NULL all contexts, and gives back what was set aside. */
void oriel_contexts_retire(const struct oriel_call *call, struct oriel_group *group);

/* Completes the operations of every context but the default one. */
void oriel_contexts_quiet_all(const struct oriel_call *call);

void oriel_contexts_start(struct oriel_group *world);

/* Comes before any context is created. `windows` counts the heap window and its duplicates. */
void oriel_contexts_use_windows(int windows);

#endif
