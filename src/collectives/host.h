/* Collectives among PEs that map each other's memory. */
#ifndef ORIEL_COLLECTIVES_HOST_H
#define ORIEL_COLLECTIVES_HOST_H

#include "base/call.h"
#include "base/errors.h"
#include "base/segments.h"
#include "direct/access.h"
#include "direct/host_sync.h"

/* Any collective that moves data. Buffers that fit an oriel_contribution need not be symmetric. */
void oriel_host_collective(struct oriel_collective *collective);

/* Fills a contribution with the data if that fits, or else with the data's place. `bytes` is passed
 * although the contribution holds it, because reading it there would wait for a cache line that
 * another PE has. */
ORIEL_INLINE void oriel_contribute(struct oriel_contribution *contribution, const void *data,
                                   size_t bytes, struct oriel_place place) {
    if (!oriel_fits_contribution(bytes))
        contribution->place = place;
    else if (bytes > 0)
        oriel_direct_copy(contribution->data, data, bytes);
}

/* Where this PE reads the data of `pe`'s contribution. Ends the job unless it is `bytes` long. */
ORIEL_INLINE const char *oriel_contributed_data(const struct oriel_call *call,
                                                const struct oriel_contribution *contribution,
                                                int pe, size_t bytes) {
    if (contribution->bytes != bytes)
        oriel_fail(call->site,
                   "this PE expects %zu bytes from PE %d, which gave %zu; all PEs must make the "
                   "same collective call with the same count",
                   bytes, pe, contribution->bytes);
    return oriel_fits_contribution(bytes) ? contribution->data
                                          : oriel_mapped(contribution->place, pe);
}

#endif
