/* What the checker could not look at, for the summary at the end of the run. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_UNCHECKED_H
#define ORIEL_TOOLS_CHECK_REPORT_UNCHECKED_H

#include "base/call.h"

/* Any thread may call it, at any time before the checker stops. `what` is a literal that says what
 * went unchecked and why, as in "loads and stores: the program was not compiled with --check".
 * `caller` is the return address of the call that was the cause, or NULL. A PE's first call with a
 * text counts, and the others cost a few loads. */
void oriel_unchecked(const char *what, const void *caller);

/* The same for what --strict names but does not fail the run for: what no program in that language
 * can avoid, or a kind of hang that could not be looked for, since a run that ends did not hang. */
void oriel_unchecked_excused(const char *what, const void *caller);

/* Collective: PE 0 prints what went unchecked on any PE. */
void oriel_unchecked_summarize(const struct oriel_call *call);

/* For a job that ends early: prints what went unchecked on this PE, unless a host-mate has. */
void oriel_unchecked_summarize_own(const char *routine);

#endif
