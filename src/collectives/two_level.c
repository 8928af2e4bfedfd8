/* Most go in three steps: a host's members arrive at their leader, the leaders exchange messages,
 * and each leader releases its host. The first step is the same for all sizes, so that members who
 * disagree about a size get an error and not a hang. */
#include "collectives/two_level.h"

#include "base/errors.h"
#include "base/segments.h"
#include "collectives/combine.h"
#include "collectives/hierarchy.h"
#include "collectives/host.h"
#include "collectives/host_pairs.h"
#include "collectives/network.h"
#include "direct/access.h"
#include "direct/host_sync.h"

#include <stdlib.h>

/* A member that is alone on its host may have no shared memory, and must not touch it. */
static bool has_mates(const struct oriel_group *host) { return host->members.size > 1; }

static void arrive(const struct oriel_call *call, struct oriel_group *host) {
    if (!has_mates(host)) return;
    if (host->rank != 0) oriel_next_contribution(host, 0);
    oriel_host_arrive(call, host);
}

static void arrive_with_source(const struct oriel_collective *c, struct oriel_group *host,
                               size_t bytes) {
    if (!has_mates(host)) return;
    if (host->rank != 0)
        oriel_contribute(oriel_next_contribution(host, bytes), c->source, bytes, c->source_place);
    oriel_host_arrive(&c->call, host);
}

static void release(const struct oriel_call *call, struct oriel_group *host) {
    if (has_mates(host)) oriel_host_release(call, host);
}

/* Where this PE reads what a host-mate has contributed, which must be `bytes` long. */
static const char *data_of(const struct oriel_call *call, const struct oriel_group *host, int rank,
                           size_t bytes) {
    return oriel_contributed_data(call, oriel_current_contribution(host, rank),
                                  oriel_group_member(host, rank), bytes);
}

static void sync_host(const struct oriel_call *call, struct oriel_group *host) {
    arrive(call, host);
    release(call, host);
}

/* Releases the host, and copies the leader's dest to its members. Only the leader knows `bytes`,
 * which all then return. */
static size_t release_with_result(const struct oriel_collective *c, struct oriel_group *host,
                                  size_t bytes) {
    if (!has_mates(host)) return bytes;
    struct oriel_contribution *result = oriel_current_contribution(host, 0);
    if (host->rank == 0) {
        result->bytes = bytes;
        struct oriel_place place = c->dest_place;
        if (!oriel_fits_contribution(bytes))
            place = oriel_require_symmetric(c->call.site, "dest", c->dest, bytes, ORIEL_WRITE);
        oriel_contribute(result, c->dest, bytes, place);
    }
    oriel_host_release(&c->call, host);
    bytes = result->bytes;
    if (host->rank != 0 && bytes > 0) {
        if (c->op == ORIEL_COLLECT)
            oriel_require_symmetric(c->call.site, "dest", c->dest, bytes, ORIEL_WRITE);
        oriel_direct_copy(c->dest, data_of(&c->call, host, 0, bytes), bytes);
    }
    /* The leader's dest must stay as it is until all have read it. */
    if (!oriel_fits_contribution(bytes)) sync_host(&c->call, host);
    return bytes;
}

static void require_same_size(const struct oriel_call *call, const struct oriel_group *host,
                              size_t bytes) {
    for (int rank = 1; host->rank == 0 && rank < host->members.size; rank++)
        data_of(call, host, rank, bytes);
}

void oriel_two_level_sync(const struct oriel_call *call, struct oriel_group *group) {
    struct oriel_hierarchy *hierarchy = group->hierarchy;
    arrive(call, &hierarchy->host);
    require_same_size(call, &hierarchy->host, 0);
    if (hierarchy->host.rank == 0) oriel_network_sync(call, &hierarchy->leaders);
    release(call, &hierarchy->host);
}

/* The same call, on one level of its group. */
static struct oriel_collective on_level(const struct oriel_collective *c,
                                        struct oriel_group *level) {
    struct oriel_collective part = *c;
    part.group = level;
    return part;
}

/* Each leader reduces its host's data, and then the leaders reduce theirs. The other members copy
 * the result, so all get the same bits. */
static void reduce(const struct oriel_collective *c, size_t bytes) {
    struct oriel_group *host = &c->group->hierarchy->host;
    struct oriel_collective across = on_level(c, &c->group->hierarchy->leaders);
    arrive_with_source(c, host, bytes);
    require_same_size(&c->call, host, bytes);
    if (has_mates(host) && !oriel_fits_contribution(bytes)) {
        /* All of the host's members share the arithmetic. */
        struct oriel_collective within = on_level(c, host);
        release(&c->call, host);
        oriel_host_collective(&within);
        arrive(&c->call, host);
        across.source = c->dest;
    } else {
        oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
        for (int rank = 1; host->rank == 0 && rank < host->members.size; rank++) {
            combine(c->dest, across.source, data_of(&c->call, host, rank, bytes), c->count);
            across.source = c->dest;
        }
    }
    if (host->rank == 0) oriel_network_collective(&across);
    release_with_result(c, host, bytes);
}

/* The root's host hands the data to its leader first, and the other hosts get it from theirs. */
static void broadcast(const struct oriel_collective *c) {
    struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    struct oriel_collective within = on_level(c, &hierarchy->host);
    struct oriel_collective across = on_level(c, &hierarchy->leaders);
    int position = oriel_hierarchy_position(hierarchy, c->root);
    across.root = oriel_hierarchy_host_of(hierarchy, c->root);
    bool on_roots_host = across.root == hierarchy->leaders.rank;
    within.root = on_roots_host ? position - hierarchy->host_starts[across.root] : 0;
    if (c->group->rank != c->root) {
        within.source = across.source = c->dest;
        within.source_place = c->dest_place;
    }
    bool mates = has_mates(&hierarchy->host);
    if (mates && on_roots_host) oriel_host_collective(&within);
    if (hierarchy->host.rank == 0) oriel_network_collective(&across);
    if (mates && !on_roots_host) oriel_host_collective(&within);
}

/* Only leaders call this. It returns where each member's data starts in host order, followed by the
 * total, and fills `by_host` in the same way for the hosts. */
static size_t *offsets_in_host_order(const struct oriel_collective *c, size_t bytes,
                                     size_t *by_host) {
    const struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    int members = c->group->members.size, hosts = hierarchy->leaders.members.size;
    size_t *offsets = oriel_allocate((size_t)members + 1, sizeof *offsets), *sizes = offsets + 1;
    for (int i = 0; i < members; i++) sizes[i] = bytes;
    if (c->op == ORIEL_COLLECT) {
        size_t *own = sizes + hierarchy->host_starts[hierarchy->leaders.rank];
        for (int rank = 1; rank < hierarchy->host.members.size; rank++)
            own[rank] = oriel_current_contribution(&hierarchy->host, rank)->bytes;
        for (int host = 0; host <= hosts; host++)
            by_host[host] = (size_t)hierarchy->host_starts[host] * sizeof *sizes;
        oriel_network_gather(&c->call, &hierarchy->leaders, (char *)sizes, NULL, 0, by_host);
    }
    for (int i = 0; i < members; i++) offsets[i + 1] += offsets[i];
    for (int host = 0; host <= hosts; host++) by_host[host] = offsets[hierarchy->host_starts[host]];
    return offsets;
}

/* Only leaders call this. It fills dest, and returns its size. */
static size_t collect_across_hosts(const struct oriel_collective *c, size_t bytes) {
    const struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    size_t *by_host = oriel_allocate((size_t)hierarchy->leaders.members.size + 1, sizeof *by_host);
    size_t *offsets = offsets_in_host_order(c, bytes, by_host);
    size_t total = offsets[c->group->members.size];
    oriel_require_symmetric(c->call.site, "dest", c->dest, total, ORIEL_WRITE);
    const int *positions = hierarchy->positions;
    char *all = c->dest;
    if (positions) {
        all = malloc(total + 1);
        if (!all) oriel_fail(c->call.site, "no memory for a buffer of %zu bytes", total);
    }

    const size_t *own = offsets + hierarchy->host_starts[hierarchy->leaders.rank];
    for (int rank = 0; rank < hierarchy->host.members.size; rank++) {
        size_t given = own[rank + 1] - own[rank];
        const void *data = rank ? data_of(&c->call, &hierarchy->host, rank, given) : c->source;
        if (given > 0) memmove(all + own[rank], data, given);
    }
    oriel_network_gather(&c->call, &hierarchy->leaders, all, NULL, 0, by_host);
    if (positions) {
        char *dest = c->dest;
        for (int rank = 0; total > 0 && rank < c->group->members.size; rank++) {
            const size_t *bounds = offsets + positions[rank];
            memcpy(dest, all + bounds[0], bounds[1] - bounds[0]);
            dest += bounds[1] - bounds[0];
        }
        free(all);
    }
    free(offsets);
    free(by_host);
    return total;
}

static void collect(struct oriel_collective *c, size_t bytes) {
    struct oriel_group *host = &c->group->hierarchy->host;
    arrive_with_source(c, host, bytes);
    size_t total = host->rank == 0 ? collect_across_hosts(c, bytes) : 0;
    c->collected = release_with_result(c, host, total) / oriel_type_size(c->type);
}

/* What a member tells its host-mates in an all-to-all, beside the place of its source. */
struct alltoall_arguments {
    struct oriel_place dest;
    size_t dest_stride, source_stride;
};

static void publish_arguments(const struct oriel_collective *c, struct oriel_group *host,
                              size_t block) {
    struct alltoall_arguments own = {c->dest_place, c->dest_stride, c->source_stride};
    struct oriel_contribution *contribution = oriel_next_contribution(host, block);
    contribution->place = c->source_place;
    memcpy(contribution->data, &own, sizeof own);
    oriel_host_arrive(&c->call, host);
    require_same_size(&c->call, host, block);
    oriel_host_release(&c->call, host);
}

static struct oriel_alltoall_buffers buffers_of(const struct oriel_group *host, int rank) {
    const struct oriel_contribution *contribution = oriel_current_contribution(host, rank);
    struct alltoall_arguments theirs;
    memcpy(&theirs, contribution->data, sizeof theirs);
    int pe = oriel_group_member(host, rank);
    return (struct oriel_alltoall_buffers){oriel_mapped(theirs.dest, pe),
                                           oriel_mapped(contribution->place, pe),
                                           theirs.dest_stride, theirs.source_stride};
}

static void alltoall(const struct oriel_collective *c, size_t block) {
    struct oriel_group *host = &c->group->hierarchy->host;
    struct oriel_alltoall_buffers own = {c->dest, c->source, c->dest_stride, c->source_stride};
    struct oriel_alltoall_buffers *mates = oriel_allocate((size_t)host->members.size, sizeof own);
    if (has_mates(host)) publish_arguments(c, host, block);
    for (int rank = 0; rank < host->members.size; rank++)
        mates[rank] = rank == host->rank ? own : buffers_of(host, rank);
    oriel_alltoall_by_host_pairs(c, mates);
    free(mates);
    sync_host(&c->call, host);
}

void oriel_two_level_collective(struct oriel_collective *c) {
    size_t bytes = c->count * oriel_type_size(c->type);
    switch (c->op) {
    case ORIEL_REDUCE: reduce(c, bytes); break;
    case ORIEL_BROADCAST: broadcast(c); break;
    case ORIEL_COLLECT:
    case ORIEL_FCOLLECT: collect(c, bytes); break;
    case ORIEL_ALLTOALL: alltoall(c, bytes); break;
    default: oriel_network_collective(c);
    }
}
