/* Teams, and the active sets that the library keeps as teams. */
#ifndef ORIEL_CORE_TEAM_H
#define ORIEL_CORE_TEAM_H

#include "base/call.h"
#include "base/handles.h"
#include "base/pe_set.h"

#include <shmem.h>
#include <stdatomic.h>

/* A slot names a team among all that share a member: it picks the team's message tag and its
 * place in the host's shared memory. */
enum {
    ORIEL_SLOT_WORLD,
    ORIEL_SLOT_SHARED,
    ORIEL_SLOT_HOST,
    ORIEL_SLOT_EXIT,
    ORIEL_FIRST_TEAM_SLOT,
    ORIEL_MAX_TEAMS = 4096,
    ORIEL_FIRST_ACTIVE_SET_SLOT = ORIEL_FIRST_TEAM_SLOT + ORIEL_MAX_TEAMS,
    ORIEL_SLOTS = ORIEL_FIRST_ACTIVE_SET_SLOT + 1024,
    ORIEL_NO_SLOT = -1,
    ORIEL_SLOT_PENDING = -2, /* an active set before its first use */
};

struct oriel_team {
    struct oriel_entry entry;
    struct oriel_pe_set members;
    int rank;
    int slot;
    int tag;
    bool active_set;
    bool on_board;                 /* its collectives use shared memory */
    uint64_t epoch;                /* counts the meetings on the board */
    const struct oriel_team *root; /* WORLD or SHARED, which names its domain of atomicity */
    int num_contexts;
    int reserved_windows; /* guarded by the window allocator */
    atomic_int private_contexts;
};

struct oriel_team *oriel_world(void);

/* This host's PEs, whether or not they map each other. */
struct oriel_team *oriel_host_team(void);

/* All PEs, for a meeting that no call of the user's can be mistaken for. */
struct oriel_team *oriel_exit_team(void);

/* NULL for SHMEM_TEAM_INVALID. Ends the job if the handle names no live team. */
struct oriel_team *oriel_team_of(struct oriel_site site, const char *argument, shmem_team_t handle);
shmem_team_t oriel_team_handle(const struct oriel_team *team);

void oriel_team_perform(struct oriel_call *call);

/* The team for an active set that holds this PE. `key` tells concurrent uses of one set apart. */
struct oriel_team *oriel_active_set_team(int start, int stride, int size, size_t key);

/* Collective, at an active set's first use: finds it a slot on the board. */
void oriel_active_set_prepare(const struct oriel_call *call, struct oriel_team *team);
void oriel_active_sets_stop(void);

/* Start-up makes the teams first with messages alone, and seats them once memory is mapped. */
void oriel_teams_start(void);
void oriel_teams_seat(void);
void oriel_teams_stop(void);

#endif
