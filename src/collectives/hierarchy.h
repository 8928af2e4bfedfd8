/* A group's members sorted by host, for collectives in two levels. The member with the lowest rank
 * on each host is that host's leader. */
#ifndef ORIEL_COLLECTIVES_HIERARCHY_H
#define ORIEL_COLLECTIVES_HIERARCHY_H

#include "base/call.h"
#include "base/group.h"

/* "Host order" lists the members host by host, in the order of the leaders, and then by rank. */
struct oriel_hierarchy {
    struct oriel_group host;    /* the members on this host; rank 0 is the leader */
    struct oriel_group leaders; /* its rank is that of this host's leader */
    /* by leader: the position of its host's first member; a last entry holds the group's size */
    int *host_starts;
    int *positions; /* by rank: the position in host order; NULL if positions and ranks are equal */
    int *ranks;     /* by position; NULL in the same case */
};

/* Collective over `world`. `shares` says that this host's PEs can run collectives in shared
 * memory; if they cannot, each counts as a host of its own. */
void oriel_hierarchies_start(const struct oriel_call *call, const struct oriel_group *world,
                             bool shares);
void oriel_hierarchies_stop(void);

/* Whether the group spans hosts and has two members on some host. All members get one answer. */
bool oriel_hierarchy_applies(const struct oriel_group *group);

/* For a group that has its id, tag and epoch. Returns NULL if no hierarchy applies. */
struct oriel_hierarchy *oriel_hierarchy_create(const struct oriel_group *group);
void oriel_hierarchy_destroy(struct oriel_hierarchy *hierarchy);

static inline int oriel_hierarchy_position(const struct oriel_hierarchy *hierarchy, int rank) {
    return hierarchy->positions ? hierarchy->positions[rank] : rank;
}

static inline int oriel_hierarchy_rank(const struct oriel_hierarchy *hierarchy, int position) {
    return hierarchy->ranks ? hierarchy->ranks[position] : position;
}

/* The member's host, as its leader's rank among the leaders. */
int oriel_hierarchy_host_of(const struct oriel_hierarchy *hierarchy, int rank);

#endif
