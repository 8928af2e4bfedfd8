/* Whether the checked run has failed, and the findings that it has run on past. A host's PEs share
 * both. Any thread may call these. */
#ifndef ORIEL_TOOLS_CHECK_REPORT_VERDICT_H
#define ORIEL_TOOLS_CHECK_REPORT_VERDICT_H

#include "base/call.h"

/* Collective, and only once. */
void oriel_verdict_start(const struct oriel_call *call);

/* Returns whether the finding is new to this host. It fails the run unless it is suppressed. */
bool oriel_verdict_add(uint64_t fingerprint, bool suppressed);

/* The same for a warning, or for something that went unchecked, except that it fails nothing. */
bool oriel_verdict_add_warning(uint64_t fingerprint);

/* The same for a suspicious call, after which the run no longer counts as free of findings. */
bool oriel_verdict_add_suspicion(uint64_t fingerprint);

/* Whether the host has that finding or warning, and has not suppressed it. */
bool oriel_verdict_has(uint64_t fingerprint);

/* A host prints only one finding that ends the job. The first caller gets true, and says when it
 * has printed its finding. Later callers wait for that, and get false. */
bool oriel_verdict_claim_last_finding(void);
void oriel_verdict_last_finding_printed(void);

void oriel_verdict_fail(void);
bool oriel_verdict_failed(void);

/* A PE of this host has crashed, so the launcher is about to end the others. */
void oriel_verdict_crash(void);
bool oriel_verdict_crashed(void);

/* Collective: gives all PEs the verdict, and PE 0 prints the number of findings. */
void oriel_verdict_summarize(const struct oriel_call *call);

/* Whether any finding has failed the run or been suppressed. */
bool oriel_verdict_has_findings(void);

/* --error-exitcode's status if the run has failed and not timed out, or else `status`. */
int oriel_verdict_status(int status);

#endif
