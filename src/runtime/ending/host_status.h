/* The status of a host's PEs in shared memory, and the thread that sleeps until the job ends. */
#ifndef ORIEL_RUNTIME_ENDING_HOST_STATUS_H
#define ORIEL_RUNTIME_ENDING_HOST_STATUS_H

#include "base/call.h"
#include "runtime/ending/pe_status.h"

/* Collective over the host. */
void oriel_host_status_start(const struct oriel_call *call);
void oriel_host_status_stop(void);

bool oriel_host_status_covers_job(void);

/* NULL for a PE that only messages reach. */
const struct oriel_pe_status *oriel_host_status_of(int pe);

/* Goes to every PE of the host. */
void oriel_host_status_send(struct oriel_status_request request);

/* The highest that any of them has sent. */
struct oriel_status_request oriel_host_status_request(void);

#endif
