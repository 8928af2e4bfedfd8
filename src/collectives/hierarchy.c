#include "collectives/hierarchy.h"

#include "base/errors.h"
#include "base/job.h"
#include "collectives/network.h"

#include <stdlib.h>

/* By PE: the lowest PE on its host. NULL in a job where no group can have two levels. */
static int *host_of;

void oriel_hierarchies_start(const struct oriel_call *call, const struct oriel_group *world,
                             bool shares) {
    int own = shares ? oriel_job.host_members[0] : oriel_job.pe;
    host_of = oriel_allocate((size_t)oriel_job.npes, sizeof *host_of);
    oriel_network_gather(call, world, (char *)host_of, &own, sizeof own, NULL);
}

void oriel_hierarchies_stop(void) {
    free(host_of);
    host_of = NULL;
}

/* Numbers the group's hosts in the order of their leaders. Returns each member's number. */
static int *number_hosts(const struct oriel_group *group, int *hosts) {
    int *number_from_1 = oriel_allocate((size_t)oriel_job.npes, sizeof(int));
    int *by_rank = oriel_allocate((size_t)group->members.size, sizeof(int));
    *hosts = 0;
    for (int rank = 0; rank < group->members.size; rank++) {
        int *number = &number_from_1[host_of[oriel_group_member(group, rank)]];
        if (!*number) *number = ++*hosts;
        by_rank[rank] = *number - 1;
    }
    free(number_from_1);
    return by_rank;
}

bool oriel_hierarchy_applies(const struct oriel_group *group) {
    if (!host_of) return false;
    int hosts;
    free(number_hosts(group, &hosts));
    return hosts > 1 && hosts < group->members.size;
}

static int *inverse_of(const int *permutation, int size) {
    int *inverse = oriel_allocate((size_t)size, sizeof(int));
    for (int i = 0; i < size; i++) inverse[permutation[i]] = i;
    return inverse;
}

struct oriel_hierarchy *oriel_hierarchy_create(const struct oriel_group *group) {
    if (!oriel_hierarchy_applies(group)) return NULL;
    int hosts, members = group->members.size;
    int *host_by_rank = number_hosts(group, &hosts), own = host_by_rank[group->rank];
    int *starts = oriel_allocate((size_t)hosts + 1, sizeof(int));
    for (int rank = 0; rank < members; rank++) starts[host_by_rank[rank] + 1]++;
    int host_size = starts[own + 1];
    for (int host = 0; host < hosts; host++) starts[host + 1] += starts[host];

    int *placed = oriel_allocate((size_t)hosts, sizeof(int));
    int *leaders = oriel_allocate((size_t)hosts, sizeof(int));
    int *mates = oriel_allocate((size_t)host_size, sizeof(int));
    int *positions = oriel_allocate((size_t)members, sizeof(int));
    bool in_host_order = true;
    for (int rank = 0; rank < members; rank++) {
        int host = host_by_rank[rank], rank_on_host = placed[host]++;
        if (rank_on_host == 0) leaders[host] = oriel_group_member(group, rank);
        if (host == own) mates[rank_on_host] = oriel_group_member(group, rank);
        positions[rank] = starts[host] + rank_on_host;
        in_host_order &= positions[rank] == rank;
    }

    struct oriel_hierarchy *hierarchy = oriel_allocate(1, sizeof *hierarchy);
    *hierarchy = (struct oriel_hierarchy){
        .host = {.members = oriel_pe_set_of_table(mates, host_size),
                 .rank = positions[group->rank] - starts[own],
                 .id = group->id,
                 .epoch = group->epoch},
        .leaders = {.members = oriel_pe_set_of_table(leaders, hosts),
                    .rank = own,
                    .id = group->id,
                    .tag = group->tag},
        .host_starts = starts,
        .positions = in_host_order ? NULL : positions,
        .ranks = in_host_order ? NULL : inverse_of(positions, members),
    };
    if (in_host_order) free(positions);
    free(placed);
    free(host_by_rank);
    return hierarchy;
}

void oriel_hierarchy_destroy(struct oriel_hierarchy *hierarchy) {
    if (!hierarchy) return;
    free((void *)hierarchy->host.members.table);
    free((void *)hierarchy->leaders.members.table);
    free(hierarchy->host_starts);
    free(hierarchy->positions);
    free(hierarchy->ranks);
    free(hierarchy);
}

int oriel_hierarchy_host_of(const struct oriel_hierarchy *hierarchy, int rank) {
    int position = oriel_hierarchy_position(hierarchy, rank);
    int first = 0, end = hierarchy->leaders.members.size;
    while (end - first > 1) {
        int middle = (first + end) / 2;
        if (hierarchy->host_starts[middle] <= position)
            first = middle;
        else
            end = middle;
    }
    return first;
}
