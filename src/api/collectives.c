#include "api/collectives.h"

#include "api/arguments.h"
#include "base/hash.h"
#include "base/hooks.h"
#include "core/active_set.h"
#include "core/team.h"
#include "direct/access.h"

#include <dlfcn.h>
#include <string.h>

struct oriel_members oriel_team_members(struct oriel_site site, shmem_team_t handle) {
    struct oriel_team *team = oriel_team_of(site, "team", handle);
    if (!team)
        oriel_fail(site,
                   "team is SHMEM_TEAM_INVALID, an invalid handle; only a team's members may call");
    return (struct oriel_members){team, NULL};
}

static void require_on_members(struct oriel_site site, const char *argument,
                               struct oriel_place place, const struct oriel_pe_set *members) {
    for (int rank = 0; !oriel_in_heap(place) && rank < members->size; rank++)
        oriel_require_on_pe(site, argument, place, oriel_pe_set_member(members, rank));
}

/* Returns a number that identifies a shared library's static variable and is the same on every PE,
 * or 0 if the address is in no library. */
static size_t name_in_library(const void *address) {
    static _Thread_local const void *last_address; /* dladdr takes longer than a barrier */
    static _Thread_local size_t last_name;
    Dl_info library;
    if (address == last_address) return last_name;
    if (!dladdr(address, &library)) return 0;
    const char *slash = strrchr(library.dli_fname, '/');
    uint64_t name = (uintptr_t)address - (uintptr_t)library.dli_fbase;
    for (const char *letter = slash ? slash + 1 : library.dli_fname; *letter; letter++)
        name = oriel_hash_word(name, 64) + (unsigned char)*letter;
    last_address = address;
    return last_name = (size_t)name | 1;
}

/* Ends the job unless this pSync, which is not symmetric, is a shared library's variable. */
static size_t name_of_other_sync(struct oriel_site site, const long *sync) {
    struct oriel_place place;
    size_t name = oriel_locate(sync, sizeof *sync, ORIEL_READ, &place) ? 0 : name_in_library(sync);
    if (!name) oriel_locate_or_fail(site, "pSync", sync, sizeof *sync, ORIEL_WRITE, NULL);
    oriel_not_portable(site, "pSync is a shared library's variable, which is not symmetric",
                       "take it from shmem_malloc");
    return name;
}

/* Returns a number that identifies pSync and is the same on every PE. Oriel never reads or writes
 * pSync itself. */
static size_t name_of_sync(struct oriel_site site, const long *sync,
                           const struct oriel_pe_set *members) {
    struct oriel_place place;
    if (!oriel_locate(sync, sizeof *sync, ORIEL_WRITE, &place))
        return name_of_other_sync(site, sync);
    if (oriel_executables_differ()) require_on_members(site, "pSync", place, members);
    return place.offset * 2 + place.segment;
}

struct oriel_members oriel_active_set(struct oriel_site site, int start, int log_stride, int size,
                                      const long *sync) {
    oriel_require_running(site);
    int shift = size == 1 ? 0 : log_stride;
    if (shift < 0 || shift > 30 || size < 1 || start < 0 ||
        start + ((int64_t)(size - 1) << shift) >= oriel_job.npes)
        oriel_fail(site,
                   "the active set (PE_start %d, logPE_stride %d, PE_size %d) does not lie within "
                   "PEs 0 to %d",
                   start, log_stride, size, oriel_job.npes - 1);
    int distance = oriel_job.pe - start, stride = 1 << shift;
    if (distance < 0 || distance & (stride - 1) || distance >> shift >= size)
        oriel_fail(site,
                   "this PE is not in the active set (PE_start %d, logPE_stride %d, PE_size %d); "
                   "only members may call",
                   start, log_stride, size);
    struct oriel_pe_set members = {.start = start, .stride = stride, .size = size};
    size_t name = name_of_sync(site, sync, &members);
    /* Threads may use one set at once, each with its own pSync. */
    size_t key = oriel_job.threaded ? name : 0;
    return (struct oriel_members){oriel_active_set_team(start, stride, size, key), sync};
}

ORIEL_INLINE struct oriel_collective describe(struct oriel_site site, enum oriel_collective_op op,
                                              struct oriel_members members, void *dest,
                                              const void *source, size_t count, oriel_type type) {
    return (struct oriel_collective){
        .call = {ORIEL_CALL_COLLECTIVE, .site = site, .perform = oriel_collective_perform},
        .op = op,
        .group = &members.team->group,
        .dest = dest,
        .source = source,
        .count = count,
        .type = type,
        .dest_stride = 1,
        .source_stride = 1,
        .sync = members.sync,
    };
}

ORIEL_INLINE int submit(struct oriel_collective *c, size_t dest_bytes, size_t source_bytes) {
    c->dest_place = oriel_require_symmetric(c->call.site, "dest", c->dest, dest_bytes, ORIEL_WRITE);
    c->source_place =
        oriel_require_symmetric(c->call.site, "source", c->source, source_bytes, ORIEL_READ);
    if (oriel_executables_differ()) {
        require_on_members(c->call.site, "dest", c->dest_place, &c->group->members);
        require_on_members(c->call.site, "source", c->source_place, &c->group->members);
    }
    oriel_submit(&c->call);
    return 0;
}

int oriel_synchronize(struct oriel_site site, enum oriel_collective_op op,
                      struct oriel_members members) {
    struct oriel_collective c = describe(site, op, members, NULL, NULL, 0, 1);
    oriel_submit(&c.call);
    return 0;
}

int oriel_broadcast(struct oriel_site site, struct oriel_members members, void *dest,
                    const void *source, size_t count, size_t size, int root) {
    struct oriel_collective c =
        describe(site, ORIEL_BROADCAST, members, dest, source, count, (oriel_type)size);
    oriel_require_member(site, "PE_root", &c.group->members, root);
    c.root = root;
    size_t bytes = oriel_require_bytes(site, "nelems", count, size);
    return submit(&c, bytes, c.group->rank == root ? bytes : 0);
}

int oriel_collect(struct oriel_site site, struct oriel_members members, void *dest,
                  const void *source, size_t count, size_t size, enum oriel_collective_op op) {
    struct oriel_collective c = describe(site, op, members, dest, source, count, (oriel_type)size);
    /* A collect's whole dest is checked once its size is known. */
    size_t givers = op == ORIEL_FCOLLECT ? (size_t)c.group->members.size : 1;
    return submit(&c, oriel_require_bytes(site, "nelems", count, size * givers), count * size);
}

int oriel_alltoall(struct oriel_site site, struct oriel_members members, void *dest,
                   const void *source, size_t count, size_t size, ptrdiff_t dest_stride,
                   ptrdiff_t source_stride) {
    struct oriel_collective c =
        describe(site, ORIEL_ALLTOALL, members, dest, source, count, (oriel_type)size);
    size_t elements = oriel_require_bytes(site, "nelems", count, (size_t)c.group->members.size);
    if (elements > 1) {
        c.dest_stride = (size_t)dest_stride;
        c.source_stride = (size_t)source_stride;
    }
    return submit(&c, oriel_require_extent(site, "dst", dest_stride, 1, elements, size),
                  oriel_require_extent(site, "sst", source_stride, 1, elements, size));
}

int oriel_reduce(struct oriel_site site, struct oriel_members members, enum oriel_collective_op op,
                 enum oriel_operator reduction, oriel_type type, void *dest, const void *source,
                 size_t count) {
    struct oriel_collective c = describe(site, op, members, dest, source, count, type);
    c.reduction = reduction;
    size_t bytes = oriel_require_bytes(site, op == ORIEL_REDUCE ? "nreduce" : "nelems", count,
                                       oriel_type_size(type));
    return submit(&c, bytes, bytes);
}

void oriel_reduce_to_all(struct oriel_site site, struct oriel_members members,
                         enum oriel_operator reduction, oriel_type type, void *dest,
                         const void *source, int count, const void *work) {
    (void)work;
    if (count < 0) oriel_fail(site, "nreduce is %d, but it cannot be negative", count);
    oriel_reduce(site, members, ORIEL_REDUCE, reduction, type, dest, source, (size_t)count);
}
