/* Small data travels in the members' contributions, which takes one barrier. Large data is read
 * where it lies, which takes a second barrier before its owner may change it. */
#include "collectives/host.h"

#include "base/errors.h"
#include "base/segments.h"
#include "collectives/combine.h"
#include "direct/access.h"

/* Small enough to stay in the first-level cache while it is summed and handed out. */
enum { TILE_BYTES = 8192 };

/* If the data does not fit in the contribution, its room holds the place of this PE's dest
 * instead. */
ORIEL_INLINE void contribute(struct oriel_collective *c, size_t bytes) {
    struct oriel_contribution *contribution = oriel_next_contribution(c->group, bytes);
    oriel_contribute(contribution, c->source, bytes, c->source_place);
    if (!oriel_fits_contribution(bytes))
        memcpy(contribution->data, &c->dest_place, sizeof c->dest_place);
}

ORIEL_INLINE void publish_source(struct oriel_collective *c, size_t bytes) {
    contribute(c, bytes);
    oriel_host_barrier(&c->call, c->group);
}

ORIEL_INLINE const char *source_of(const struct oriel_collective *c, int rank, size_t bytes) {
    return oriel_contributed_data(&c->call, oriel_contribution_of(c->group, rank),
                                  oriel_group_member(c->group, rank), bytes);
}

static char *dest_of(const struct oriel_collective *c, int rank) {
    struct oriel_place place;
    memcpy(&place, oriel_contribution_of(c->group, rank)->data, sizeof place);
    return oriel_mapped(place, oriel_group_member(c->group, rank));
}

static void release_sources(struct oriel_collective *c, size_t largest) {
    if (!oriel_fits_contribution(largest)) oriel_host_barrier(&c->call, c->group);
}

static void broadcast(struct oriel_collective *c, size_t bytes) {
    bool is_root = c->group->rank == c->root;
    publish_source(c, is_root ? bytes : 0);
    if (!is_root)
        oriel_direct_copy(c->dest, source_of(c, c->root, bytes), bytes);
    else if (!c->sync && c->dest != c->source)
        oriel_direct_copy(c->dest, c->source, bytes);
    release_sources(c, bytes);
}

static void collect(struct oriel_collective *c, size_t bytes) {
    publish_source(c, bytes);
    size_t total = 0, largest = 0;
    for (int rank = 0; rank < c->group->members.size; rank++) {
        size_t given =
            c->op == ORIEL_COLLECT ? oriel_contribution_of(c->group, rank)->bytes : bytes;
        if (given == 0) continue;
        if (c->op == ORIEL_COLLECT)
            oriel_require_symmetric(c->call.site, "dest", c->dest, total + given, ORIEL_WRITE);
        const char *source = source_of(c, rank, given);
        char *dest = (char *)c->dest + total;
        if (dest != source) oriel_direct_copy(dest, source, given);
        total += given;
        if (given > largest) largest = given;
    }
    c->collected = total / oriel_type_size(c->type);
    release_sources(c, largest);
}

/* This PE's block for itself needs no one else, so half of it is copied during each barrier. */
static void alltoall_large(struct oriel_collective *c, size_t block, size_t extent) {
    int members = c->group->members.size, me = c->group->rank;
    size_t own = (size_t)me * block, half = block / 128 * 64;
    char *dest = c->dest;
    const char *source = c->source;
    contribute(c, extent);
    oriel_host_barrier_copying(&c->call, c->group, dest + own, source + own, half);
    for (int i = 1; i < members; i++) {
        int rank = (me + i) % members;
        oriel_direct_copy(dest + (size_t)rank * block, source_of(c, rank, extent) + own, block);
    }
    oriel_host_barrier_copying(&c->call, c->group, dest + own + half, source + own + half,
                               block - half);
}

/* With two members only the partner's block has to travel. A block of one word then fits in the
 * barrier's own flag. */
static void alltoall_in_pair(struct oriel_collective *c, size_t block) {
    int partner = 1 - c->group->rank;
    size_t own = (size_t)c->group->rank * block, other = (size_t)partner * block;
    char *dest = c->dest;
    const char *source = c->source;
    oriel_contribute(oriel_next_contribution(c->group, block), source + other, block,
                     c->source_place);
    oriel_host_barrier(&c->call, c->group);
    oriel_direct_copy(dest + other, source_of(c, partner, block), block);
    if (dest != source) oriel_direct_copy(dest + own, source + own, block);
}

static void alltoall(struct oriel_collective *c, size_t block) {
    int members = c->group->members.size, me = c->group->rank;
    size_t size = oriel_type_size(c->type);
    size_t extent = (((size_t)members * c->count - 1) * c->source_stride + 1) * size;
    bool contiguous = c->dest_stride == 1 && c->source_stride == 1;
    if (contiguous && !oriel_fits_contribution(extent)) {
        alltoall_large(c, block, extent);
        return;
    }
    if (contiguous && members == 2) {
        alltoall_in_pair(c, block);
        return;
    }
    publish_source(c, extent);
    for (int i = 0; i < members; i++) {
        int rank = me + i < members ? me + i : me + i - members;
        const char *source = source_of(c, rank, extent) + (size_t)me * block * c->source_stride;
        char *dest = (char *)c->dest + (size_t)rank * block * c->dest_stride;
        if (contiguous)
            oriel_direct_copy(dest, source, block);
        else
            oriel_direct_copy_strided(dest, c->dest_stride * size, source, c->source_stride * size,
                                      size, c->count);
    }
    release_sources(c, extent);
}

/* Combines, in group order, the elements at `offset` of the first `members` sources. Only the last
 * step writes `out`, so it may be one of the sources if `partial` is not. */
static void combine_members(const struct oriel_collective *c, char *out, char *partial, int members,
                            size_t offset, size_t bytes) {
    size_t size = oriel_type_size(c->type), whole = c->count * size;
    oriel_combine_fn *combine = oriel_combiner(c->reduction, c->type);
    const char *sum = source_of(c, 0, whole) + offset;
    size_t count = bytes == whole ? c->count : bytes / size;
    if (members == 1) memmove(out, sum, bytes);
    for (int rank = 1; rank < members; rank++, sum = partial)
        combine(rank == members - 1 ? out : partial, sum, source_of(c, rank, whole) + offset,
                count);
}

static void reduce_tile(const struct oriel_collective *c, size_t offset, size_t bytes) {
    _Alignas(64) char partial[TILE_BYTES];
    char *sum = (char *)c->dest + offset;
    combine_members(c, sum, partial, c->group->members.size, offset, bytes);
    for (int rank = 0; rank < c->group->members.size; rank++)
        if (rank != c->group->rank) memcpy(dest_of(c, rank) + offset, sum, bytes);
}

static void scan_tile(const struct oriel_collective *c, size_t offset, size_t bytes) {
    _Alignas(64) char sums[2][TILE_BYTES];
    size_t size = oriel_type_size(c->type);
    memset(sums[1], 0, bytes);
    for (int rank = 0; rank < c->group->members.size; rank++) {
        char *through = sums[rank % 2], *before = sums[(rank + 1) % 2];
        const char *source = source_of(c, rank, c->count * size) + offset;
        if (rank == 0)
            memcpy(through, source, bytes);
        else
            oriel_combiner(c->reduction, c->type)(through, before, source, bytes / size);
        memcpy(dest_of(c, rank) + offset, c->op == ORIEL_INSCAN ? through : before, bytes);
    }
}

/* Each member computes one share of a large result for all, so all get the same bits, and no two
 * touch the same element even in place. */
static void reduce(struct oriel_collective *c, size_t bytes) {
    int members = c->group->members.size, me = c->group->rank;
    publish_source(c, bytes);
    if (oriel_fits_contribution(bytes)) {
        int terms = c->op == ORIEL_REDUCE ? members : c->op == ORIEL_INSCAN ? me + 1 : me;
        if (terms == 0)
            memset(c->dest, 0, bytes);
        else
            combine_members(c, c->dest, c->dest, terms, 0, bytes);
        return;
    }
    size_t share = (bytes / (size_t)members / 64 + 1) * 64;
    size_t end = share * (size_t)(me + 1) < bytes ? share * (size_t)(me + 1) : bytes;
    for (size_t offset = share * (size_t)me; offset < end; offset += TILE_BYTES) {
        size_t tile = end - offset < TILE_BYTES ? end - offset : TILE_BYTES;
        (c->op == ORIEL_REDUCE ? reduce_tile : scan_tile)(c, offset, tile);
    }
    release_sources(c, bytes);
}

void oriel_host_collective(struct oriel_collective *collective) {
    size_t bytes = collective->count * oriel_type_size(collective->type);
    switch (collective->op) {
    case ORIEL_BROADCAST: broadcast(collective, bytes); break;
    case ORIEL_COLLECT:
    case ORIEL_FCOLLECT: collect(collective, bytes); break;
    case ORIEL_ALLTOALL: alltoall(collective, bytes); break;
    default: reduce(collective, bytes);
    }
}
