/* Hosts meet in steps: in step s, host a meets the host b for which a + b = s, modulo their number.
 * Everyone takes the steps in ascending order, so no two wait for each other. The members of a host
 * take turns as the carrier, so its steps overlap. Large blocks use such steps between members. */
#include "collectives/host_pairs.h"

#include "base/errors.h"
#include "base/limits.h"
#include "collectives/hierarchy.h"
#include "collectives/network.h"
#include "direct/access.h"

#include <stdlib.h>

static int partner_in_step(int step, int own, int count) { return (step - own + count) % count; }

static int size_of_host(const struct oriel_hierarchy *hierarchy, int host) {
    return hierarchy->host_starts[host + 1] - hierarchy->host_starts[host];
}

static int member_of_host(const struct oriel_hierarchy *hierarchy, int host, int rank_on_host) {
    return oriel_hierarchy_rank(hierarchy, hierarchy->host_starts[host] + rank_on_host);
}

/* No turn is spent on this step, so the first turn is always the leader's. */
static int step_with_itself(int host, int hosts) { return 2 * host % hosts; }

/* The group's rank of the member of `host` that carries its blocks to and from `other`. */
static int carrier(const struct oriel_hierarchy *hierarchy, int host, int other) {
    int hosts = hierarchy->leaders.members.size, step = (host + other) % hosts;
    int turn = step - (step > step_with_itself(host, hosts));
    return member_of_host(hierarchy, host, turn % size_of_host(hierarchy, host));
}

static bool is_worth_packing(const struct oriel_group *group, size_t block) {
    size_t most = oriel_limit(ORIEL_BYTES_WORTH_A_MESSAGE, 128);
    return block <= most / oriel_members_a_carrier(group->members.size,
                                                   group->hierarchy->leaders.members.size);
}

static void copy_block(const struct oriel_collective *c, char *dest, size_t dest_stride,
                       const char *source, size_t source_stride) {
    size_t size = oriel_type_size(c->type);
    if (dest_stride == 1 && source_stride == 1)
        oriel_direct_copy(dest, source, c->count * size);
    else
        oriel_direct_copy_strided(dest, dest_stride * size, source, source_stride * size, size,
                                  c->count);
}

static const char *block_for(const struct oriel_alltoall_buffers *sender, int rank, size_t block) {
    return sender->source + (size_t)rank * block * sender->source_stride;
}

static char *block_from(const struct oriel_alltoall_buffers *receiver, int rank, size_t block) {
    return receiver->dest + (size_t)rank * block * receiver->dest_stride;
}

/* A message starts with the size of a block, since its length need not show a wrong count. */
static void exchange_packed(const struct oriel_collective *c, int peer, char *out, char *in,
                            size_t block, size_t blocks) {
    size_t theirs;
    memcpy(out, &block, sizeof block);
    oriel_network_exchange(&c->call, c->group, peer, out, in, sizeof block + blocks * block);
    memcpy(&theirs, in, sizeof theirs);
    if (theirs != block)
        oriel_fail(c->call.site,
                   "this PE's count differs from that of PE %d; all PEs must make the same "
                   "collective call with the same count",
                   oriel_group_member(c->group, peer));
}

/* The blocks travel in the order of their senders, and then of their receivers. */
static void carry_blocks(const struct oriel_collective *c,
                         const struct oriel_alltoall_buffers *mates, int other, size_t block) {
    const struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    size_t here = (size_t)hierarchy->host.members.size;
    size_t there = (size_t)size_of_host(hierarchy, other), blocks = here * there;
    size_t most = oriel_network_packed_bytes() / block;
    size_t room = sizeof block + (blocks < most ? blocks : most) * block;
    char *out = oriel_allocate(2, room), *in = out + room;
    int peer = carrier(hierarchy, other, hierarchy->leaders.rank);
    for (size_t first = 0; first < blocks; first += most) {
        size_t end = first + most < blocks ? first + most : blocks;
        for (size_t i = first; i < end; i++) {
            const struct oriel_alltoall_buffers *sender = &mates[i / there];
            int receiver = member_of_host(hierarchy, other, (int)(i % there));
            copy_block(c, out + sizeof block + (i - first) * block, 1,
                       block_for(sender, receiver, block), sender->source_stride);
        }
        exchange_packed(c, peer, out, in, block, end - first);
        for (size_t i = first; i < end; i++) {
            const struct oriel_alltoall_buffers *receiver = &mates[i % here];
            int sender = member_of_host(hierarchy, other, (int)(i / here));
            copy_block(c, block_from(receiver, sender, block), receiver->dest_stride,
                       in + sizeof block + (i - first) * block, 1);
        }
    }
    free(out);
}

/* Carriers meet first whatever the size, so that hosts which disagree about it get an error and not
 * a hang. If blocks are large, the two exchange only their own. */
static void meet_carriers(const struct oriel_collective *c,
                          const struct oriel_alltoall_buffers *mates, size_t block, bool packs) {
    const struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    int hosts = hierarchy->leaders.members.size, own = hierarchy->leaders.rank;
    for (int turn = hierarchy->host.rank; turn < hosts - 1; turn += hierarchy->host.members.size) {
        int step = turn + (turn >= step_with_itself(own, hosts));
        int other = partner_in_step(step, own, hosts), peer = carrier(hierarchy, other, own);
        if (packs)
            carry_blocks(c, mates, other, block);
        else
            oriel_network_exchange_blocks(c, peer, peer);
    }
}

static void copy_from_mates(const struct oriel_collective *c,
                            const struct oriel_alltoall_buffers *mates, size_t block) {
    const struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    int size = hierarchy->host.members.size, me = hierarchy->host.rank;
    for (int i = 0; i < size; i++) {
        int mate = (me + i) % size, rank = member_of_host(hierarchy, hierarchy->leaders.rank, mate);
        copy_block(c, block_from(&mates[me], rank, block), c->dest_stride,
                   block_for(&mates[mate], c->group->rank, block), mates[mate].source_stride);
    }
}

static void meet_other_members(const struct oriel_collective *c) {
    const struct oriel_hierarchy *hierarchy = c->group->hierarchy;
    int members = c->group->members.size, me = c->group->rank, own = hierarchy->leaders.rank;
    for (int step = 0; step < members; step++) {
        int peer = partner_in_step(step, me, members);
        int other = oriel_hierarchy_host_of(hierarchy, peer);
        bool have_met =
            me == carrier(hierarchy, own, other) && peer == carrier(hierarchy, other, own);
        if (other != own && !have_met) oriel_network_exchange_blocks(c, peer, peer);
    }
}

void oriel_alltoall_by_host_pairs(const struct oriel_collective *c,
                                  const struct oriel_alltoall_buffers *mates) {
    size_t block = c->count * oriel_type_size(c->type);
    bool packs = is_worth_packing(c->group, block);
    meet_carriers(c, mates, block, packs);
    copy_from_mates(c, mates, block);
    if (!packs) meet_other_members(c);
}
