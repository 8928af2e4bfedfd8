/* Reports of races. They end the job with the history's lock held, so a job prints only one. */
#ifndef ORIEL_CHECK_RACES_EXPLAIN_H
#define ORIEL_CHECK_RACES_EXPLAIN_H

#include "check/races/history.h"

/* The "routines" of the program's own accesses. */
extern const char oriel_load_name[], oriel_store_name[];

_Noreturn void oriel_explain_race(int pe, struct oriel_place place,
                                  const struct oriel_shadow_entry *earlier,
                                  const struct oriel_shadow_entry *later);

_Noreturn void oriel_explain_buffer_race(const void *address,
                                         const struct oriel_shadow_entry *earlier,
                                         const struct oriel_shadow_entry *later);

_Noreturn void oriel_explain_wait_type(int pe, struct oriel_place place,
                                       const struct oriel_shadow_entry *atomic,
                                       struct oriel_site waiter, size_t bytes);

#endif
