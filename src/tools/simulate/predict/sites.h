/* The simulated time that this PE has spent at each of the program's calls, and on its way there.
 * `oshrun` compares these between the sizes of a job, to name the line that stops the scaling. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_SITES_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_SITES_H

#include "base/call.h"

void oriel_sites_add(struct oriel_site site, uint64_t before_ns, uint64_t inside_ns);

/* Appends the job's total and this PE's longest sites to the file, and forgets them. The fields of
 * a line are the job's size, then "total", "before" or "inside", the nanoseconds, and the site. */
void oriel_sites_write(struct oriel_site caller, const char *path, uint64_t total_ns);

#endif
