/* Carries a request to the other hosts, and brings back a summary of their PEs.
 *
 * The request spreads along the tree of hosts from wherever it starts. One PE of each host gives it
 * to its host-mates, and passes it on to the neighbouring hosts. It answers at once, with what it
 * has heard from them so far, so the asker repeats the request until the summary is complete.
 *
 * Any thread that may call MPI may call these. */
#ifndef ORIEL_RUNTIME_ENDING_REMOTE_STATUS_H
#define ORIEL_RUNTIME_ENDING_REMOTE_STATUS_H

#include "base/call.h"
#include "runtime/ending/summary.h"

/* Collective, once the host's status has started. */
void oriel_remote_status_start(const struct oriel_call *call);

/* Waits for the answers to this PE's last questions. A barrier must follow, and then the stop. */
void oriel_remote_status_drain(const struct oriel_call *call);
void oriel_remote_status_stop(const struct oriel_call *call);
bool oriel_remote_status_runs(void);

/* Answers the requests that have come. Every wait and the progress thread do this too. */
void oriel_remote_status_serve(void);

/* Never waits. Returns what the other hosts have answered to earlier requests of this kind. */
struct oriel_summary oriel_remote_status_request(struct oriel_status_request request);

/* Never waits: it asks one PE, and a later call for the same PE has the answer. */
struct oriel_pe_report oriel_remote_report_of(int pe);

#endif
