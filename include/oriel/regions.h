/* Names for the phases of a program, which the profiler reports one by one. Without the profiler
 * these calls do nothing. */
#ifndef SHMEM_ORIEL_REGIONS_H
#define SHMEM_ORIEL_REGIONS_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* They apply to all threads of the calling PE, and are not collective. Regions nest. */
void shmemx_region_begin(const char *name);
void shmemx_region_end(void);

void pshmemx_region_begin(const char *name);
void pshmemx_region_end(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
