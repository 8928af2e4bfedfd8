/* Teams, and the active sets that the library keeps as teams. With the heap, locks and conditions
 * beside it, this folder is what OpenSHMEM adds to contexts and collectives. Each module performs
 * one kind of call, after its arguments are checked and the hooks have passed it on. Any thread may
 * call, but only one at a time may make a collective call on a team. */
#ifndef ORIEL_CORE_TEAM_H
#define ORIEL_CORE_TEAM_H

#include "base/call.h"
#include "base/group.h"
#include "base/handles.h"

#include <shmem.h>

struct oriel_team {
    struct oriel_entry entry;
    struct oriel_group group;
    bool active_set;
    int num_contexts;
};

/* The team that contains the group. Every group that a call or a context names has one. */
static inline struct oriel_team *oriel_team_with(const struct oriel_group *group) {
    return (struct oriel_team *)((char *)group - offsetof(struct oriel_team, group));
}

struct oriel_team *oriel_world(void);
struct oriel_group *oriel_world_group(void);

/* This host's PEs, whether or not they map each other. */
struct oriel_group *oriel_host_group(void);

/* A team of all PEs for the barrier at exit, so that it cannot match any of the program's
 * collectives. */
struct oriel_team *oriel_exit_team(void);

/* All PEs too, for shmem_finalize alone, so that it cannot stand in for another collective. */
struct oriel_group *oriel_finalize_group(void);

/* NULL for SHMEM_TEAM_INVALID. Ends the job if the handle names no live team. */
struct oriel_team *oriel_team_of(struct oriel_site site, const char *argument, shmem_team_t handle);
shmem_team_t oriel_team_handle(const struct oriel_team *team);

/* They perform an oriel_team_call and an oriel_collective. */
void oriel_team_perform(struct oriel_call *call);
void oriel_collective_perform(struct oriel_call *call);

/* Completes the default context's operations, then synchronizes the team. Passes no hook. */
void oriel_team_barrier(const struct oriel_call *call, struct oriel_team *team);

/* The predefined teams use messages at first, and shared memory once start-up has mapped it. */
void oriel_teams_start(void);
void oriel_teams_use_shared_memory(const struct oriel_call *call);
void oriel_teams_stop(void);

#endif
