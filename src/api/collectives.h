/* Collectives, on teams and on active sets alike. They return 0, as the team forms do. */
#ifndef ORIEL_API_COLLECTIVES_H
#define ORIEL_API_COLLECTIVES_H

#include "core/call.h"

#include <shmem.h>

/* Who takes part, as the caller put it. */
struct oriel_members {
    bool active_set;
    shmem_team_t team;
    int start, log_stride, size;
    const long *sync;
};

static inline struct oriel_members oriel_team_members(shmem_team_t team) {
    return (struct oriel_members){.team = team};
}

static inline struct oriel_members oriel_active_set(int start, int log_stride, int size,
                                                    const long *sync) {
    return (struct oriel_members){true, SHMEM_TEAM_INVALID, start, log_stride, size, sync};
}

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
