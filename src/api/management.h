/* The routines that move no data: queries, the heap, teams and contexts. */
#ifndef ORIEL_API_MANAGEMENT_H
#define ORIEL_API_MANAGEMENT_H

#include "base/call.h"

#include <shmem.h>

/* queries.c */
int oriel_my_pe(struct oriel_site site);
int oriel_n_pes(struct oriel_site site);
void oriel_query_thread(struct oriel_site site, int *provided);
void oriel_query_initialized(struct oriel_site site, int *initialized);
int oriel_pe_accessible(struct oriel_site site, int pe);
int oriel_addr_accessible(struct oriel_site site, const void *address, int pe);
void *oriel_team_ptr(struct oriel_site site, shmem_team_t handle, const void *address, int pe);
void oriel_info_get_version(struct oriel_site site, int *major, int *minor);
void oriel_info_get_name(struct oriel_site site, char *name);
void oriel_pcontrol(int level);

/* heap.c */
void *oriel_malloc(struct oriel_site site, size_t size, long hints);
void *oriel_calloc(struct oriel_site site, size_t count, size_t size);
void *oriel_align(struct oriel_site site, size_t alignment, size_t size);
void *oriel_realloc(struct oriel_site site, void *block, size_t size);
void oriel_free(struct oriel_site site, void *block);

/* teams.c */
int oriel_team_my_pe(struct oriel_site site, shmem_team_t handle);
int oriel_team_n_pes(struct oriel_site site, shmem_team_t handle);
int oriel_team_get_config(struct oriel_site site, shmem_team_t handle, long mask,
                          shmem_team_config_t *config);
int oriel_team_translate_pe(struct oriel_site site, shmem_team_t from, int pe, shmem_team_t to);
int oriel_team_split_strided(struct oriel_site site, shmem_team_t parent, int start, int stride,
                             int size, const shmem_team_config_t *config, long mask,
                             shmem_team_t *team);
int oriel_team_split_2d(struct oriel_site site, shmem_team_t parent, int xrange,
                        const shmem_team_config_t *x_config, long x_mask, shmem_team_t *x_team,
                        const shmem_team_config_t *y_config, long y_mask, shmem_team_t *y_team);
void oriel_team_split_color(struct oriel_site site, shmem_team_t parent, int color, int key,
                            shmem_team_t *team);
void oriel_team_destroy(struct oriel_site site, shmem_team_t team);

/* contexts.c */
int oriel_team_create_ctx(struct oriel_site site, shmem_team_t handle, long options,
                          shmem_ctx_t *ctx);
void oriel_ctx_destroy(struct oriel_site site, shmem_ctx_t ctx);
int oriel_ctx_get_team(struct oriel_site site, shmem_ctx_t ctx, shmem_team_t *team);
void oriel_ctx_session_start(struct oriel_site site, shmem_ctx_t ctx, long options,
                             const shmem_ctx_session_config_t *config, long mask);
void oriel_ctx_session_stop(struct oriel_site site, shmem_ctx_t ctx);

#endif
