#include "collectives/select.h"

#include "base/segments.h"
#include "collectives/hierarchy.h"
#include "collectives/host.h"
#include "collectives/network.h"
#include "collectives/two_level.h"
#include "direct/access.h"
#include "direct/host_sync.h"

bool oriel_group_can_share_memory(const struct oriel_group *group) {
    return oriel_host_sync_serves(group) || oriel_hierarchy_applies(group);
}

void oriel_group_choose_algorithms(struct oriel_group *group) {
    group->in_shared_memory = oriel_host_sync_serves(group);
    if (!group->in_shared_memory) group->hierarchy = oriel_hierarchy_create(group);
}

void oriel_group_close(struct oriel_group *group) {
    if (group->hierarchy) group->epoch = group->hierarchy->host.epoch;
    oriel_hierarchy_destroy(group->hierarchy);
    group->hierarchy = NULL;
}

void oriel_group_sync(const struct oriel_call *call, struct oriel_group *group) {
    if (group->in_shared_memory) {
        oriel_host_barrier(call, group);
        return;
    }
    oriel_direct_quiet();
    if (group->hierarchy)
        oriel_two_level_sync(call, group);
    else
        oriel_network_sync(call, group);
    oriel_direct_quiet();
}

static void by_messages(struct oriel_collective *c) {
    (c->group->hierarchy ? oriel_two_level_collective : oriel_network_collective)(c);
}

void oriel_group_collective(struct oriel_collective *c) {
    if (c->count == 0 && c->op != ORIEL_COLLECT) return;
    if (c->group->in_shared_memory && oriel_segments[ORIEL_GLOBALS].reach)
        oriel_host_collective(c);
    else
        by_messages(c);
}

void oriel_group_agree(const struct oriel_call *call, struct oriel_group *group,
                       enum oriel_operator reduction, uint64_t *values, size_t count) {
    struct oriel_collective c = {
        .call = *call,
        .op = ORIEL_REDUCE,
        .group = group,
        .dest = values,
        .source = values,
        .count = count,
        .type = ORIEL_UNSIGNED | sizeof *values,
        .reduction = reduction,
    };
    c.call.kind = ORIEL_CALL_COLLECTIVE;
    (group->in_shared_memory ? oriel_host_collective : by_messages)(&c);
}

bool oriel_group_all(const struct oriel_call *call, struct oriel_group *group, bool mine) {
    uint64_t all = mine;
    oriel_group_agree(call, group, ORIEL_OP_MIN, &all, 1);
    return all;
}

void oriel_group_gather(const struct oriel_call *call, struct oriel_group *group, void *all,
                        const void *mine, size_t bytes) {
    if (!group->in_shared_memory || bytes > ORIEL_CONTRIBUTION_BYTES) {
        oriel_network_gather(call, group, all, mine, bytes, NULL);
        return;
    }
    memcpy(oriel_next_contribution(group, bytes)->data, mine, bytes);
    oriel_host_barrier(call, group);
    for (int rank = 0; rank < group->members.size; rank++)
        memcpy((char *)all + rank * bytes, oriel_contribution_of(group, rank)->data, bytes);
}
