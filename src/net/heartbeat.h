/* An empty message to the next host every second, for launchers that leave the other hosts running
 * when a PE has died. MPI fails to send to a dead PE, and that ends the job. */
#ifndef ORIEL_NET_HEARTBEAT_H
#define ORIEL_NET_HEARTBEAT_H

#include "base/call.h"

/* Call it once it is known whether every PE has a progress thread. */
void oriel_heartbeat_start(void);

/* The progress thread calls this each time it wakes. */
void oriel_heartbeat_if_due(void);

/* Returns when no heartbeat is under way, and none will follow. */
void oriel_heartbeat_stop(const struct oriel_call *call);

#endif
