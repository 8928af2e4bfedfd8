/* A fixed tree over the job's hosts, for requests that must reach every PE. Here a host is a set of
 * PEs that read each other's status in shared memory, so a PE that cannot is a host of its own. */
#ifndef ORIEL_RUNTIME_ENDING_HOST_TREE_H
#define ORIEL_RUNTIME_ENDING_HOST_TREE_H

#include "base/call.h"

enum { ORIEL_NO_HOST = -1, ORIEL_MOST_CHILDREN = 8 };

/* Collective. */
void oriel_host_tree_start(const struct oriel_call *call, bool shares_status);
void oriel_host_tree_stop(void);

int oriel_host_tree_size(void);
int oriel_host_tree_own_host(void);

/* Lists a host's parent and children, except for `from`. Returns how many those are. */
int oriel_host_tree_neighbours(int host, int from, int neighbours[ORIEL_MOST_CHILDREN + 1]);

int oriel_host_tree_pes(int host);

/* The PEs of a host, in the order in which this PE should turn to them. Host-mates start at
 * different places, so that they do not all ask the same PE. */
int oriel_host_tree_contact(int host, int choice);

#endif
