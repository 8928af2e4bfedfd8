/* Whether the PE is recording, and in which region. Each recorded moment belongs to one region: the
 * innermost that the program has named, or else start-up, main or finalization. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_REGIONS_H
#define ORIEL_TOOLS_PROFILE_RECORD_REGIONS_H

#include "tools/profile/pe_profile.h"

#include <stdatomic.h>

extern atomic_bool recording;
extern atomic_int current_region;

void regions_start(void);
uint64_t regions_stop(void); /* returns when that was */

/* The start-up region covers the calls that set something up at the program's start. It ends with
 * the last of those that comes before any other call. */
void regions_extend_start_up(void);
void regions_end_start_up(void);
void regions_finalize(void);

/* The bounds of a region's timelines. The first holds once a call has been recorded in it. */
uint64_t region_origin(int region);
uint64_t region_last_tick(int region);

void regions_export(struct pe_profile *profile, const struct time_scale *scale);

/* For shmem_pcontrol, shmemx_region_begin and shmemx_region_end. */
void regions_control(int level);
void region_begin(const char *name);
void region_end(void);

#endif
