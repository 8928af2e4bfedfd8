/* Collectives among PEs that map each other's memory. */
#ifndef ORIEL_COLLECTIVES_HOST_H
#define ORIEL_COLLECTIVES_HOST_H

#include "base/call.h"
#include "direct/host_sync.h"

/* Any collective that moves data. Buffers that fit an oriel_contribution need not be symmetric. */
void oriel_host_collective(struct oriel_collective *collective);

/* Fills a contribution whose size is set: with the data if that fits, or else with its place. */
void oriel_contribute(struct oriel_contribution *contribution, const void *data,
                      struct oriel_place place);

/* Where this PE reads the data of `pe`'s contribution. Ends the job unless it is `bytes` long. */
const char *oriel_contributed_data(const struct oriel_call *call,
                                   const struct oriel_contribution *contribution, int pe,
                                   size_t bytes);

#endif
