/* The status of a host's PEs in shared memory, and the thread that sleeps until the job ends. */
#ifndef ORIEL_RUNTIME_ENDING_HOST_STATUS_H
#define ORIEL_RUNTIME_ENDING_HOST_STATUS_H

#include "base/call.h"
#include "runtime/ending/summary.h"

/* Collective over the host. */
void oriel_host_status_start(const struct oriel_call *call);
void oriel_host_status_stop(void);

bool oriel_host_status_covers_job(void);

/* NULL for a PE that only messages reach. */
const struct oriel_pe_status *oriel_host_status_of(int pe);

/* Covers this PE and the host-mates whose status it can read. */
struct oriel_summary oriel_host_summary(void);

/* Goes to those PEs. Each obeys a kind of request only once. */
void oriel_host_status_send(struct oriel_status_request request);

/* The highest that any of them has sent. */
struct oriel_status_request oriel_host_status_request(void);

/* Whether a host-mate has taken up ORIEL_REQUEST_END_JOB. */
bool oriel_host_status_has_stand_in(void);

#endif
