/* Collectives, on teams and on active sets alike. They return 0, as the team forms do. */
#ifndef ORIEL_API_COLLECTIVES_H
#define ORIEL_API_COLLECTIVES_H

#include "base/call.h"

#include <shmem.h>

/* The PEs that take part. It is only two words, so that it is passed in registers. */
struct oriel_members {
    struct oriel_team *team;
    const long *sync; /* NULL for a team */
};

/* These check what the caller gave. */
struct oriel_members oriel_team_members(struct oriel_site site, shmem_team_t handle);
struct oriel_members oriel_active_set(struct oriel_site site, int start, int log_stride, int size,
                                      const long *sync);

int oriel_synchronize(struct oriel_site site, enum oriel_collective_op op,
                      struct oriel_members members);
int oriel_broadcast(struct oriel_site site, struct oriel_members members, void *dest,
                    const void *source, size_t count, size_t size, int root);
int oriel_collect(struct oriel_site site, struct oriel_members members, void *dest,
                  const void *source, size_t count, size_t size, enum oriel_collective_op op);
int oriel_alltoall(struct oriel_site site, struct oriel_members members, void *dest,
                   const void *source, size_t count, size_t size, ptrdiff_t dest_stride,
                   ptrdiff_t source_stride);
int oriel_reduce(struct oriel_site site, struct oriel_members members, enum oriel_collective_op op,
                 enum oriel_operator reduction, oriel_type type, void *dest, const void *source,
                 size_t count);
void oriel_reduce_to_all(struct oriel_site site, struct oriel_members members,
                         enum oriel_operator reduction, oriel_type type, void *dest,
                         const void *source, int count, const void *work);

#endif
