#include "core/team.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/hierarchy.h"
#include "collectives/select.h"
#include "contexts/management.h"
#include "contexts/route.h"
#include "core/active_set.h"
#include "core/team_ids.h"
#include "direct/host_sync.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>

static struct oriel_team predefined[ORIEL_FIRST_TEAM_ID];
static struct oriel_handles teams = {.mutex = PTHREAD_MUTEX_INITIALIZER};

struct oriel_team *oriel_world(void) {
    return &predefined[ORIEL_WORLD_ID];
}

struct oriel_group *oriel_world_group(void) {
    return &predefined[ORIEL_WORLD_ID].group;
}

struct oriel_group *oriel_host_group(void) {
    return &predefined[ORIEL_HOST_ID].group;
}

struct oriel_team *oriel_exit_team(void) {
    return &predefined[ORIEL_EXIT_ID];
}

struct oriel_group *oriel_finalize_group(void) {
    return &predefined[ORIEL_FINALIZE_ID].group;
}

struct oriel_team *oriel_team_of(struct oriel_site site, const char *argument,
                                 shmem_team_t handle) {
    oriel_require_running(site);
    if (handle == SHMEM_TEAM_WORLD) return oriel_world();
    if (handle == SHMEM_TEAM_SHARED) return &predefined[ORIEL_SHARED_ID];
    if (handle == SHMEM_TEAM_INVALID) return NULL;
    struct oriel_team *team = oriel_handles_find(&teams, sizeof *team, (uintptr_t)handle);
    if (!team)
        oriel_fail(site, "%s is an invalid handle (%p): the team was destroyed, or never created",
                   argument, (void *)handle);
    return team;
}

shmem_team_t oriel_team_handle(const struct oriel_team *team) {
    return team ? (shmem_team_t)team->entry.handle : SHMEM_TEAM_INVALID;
}

static void predefine(int id, shmem_team_t handle, struct oriel_pe_set members) {
    predefined[id] = (struct oriel_team){
        .entry.handle = (uintptr_t)handle,
        .group = {.members = members,
                  .rank = oriel_pe_set_rank(&members, oriel_job.pe),
                  .id = id,
                  .tag = ORIEL_FIRST_TEAM_TAG + id,
                  .shared_domain = id == ORIEL_SHARED_ID},
    };
}

void oriel_teams_start(void) {
    struct oriel_pe_set all = {.start = 0, .stride = 1, .size = oriel_job.npes};
    struct oriel_pe_set host = {0, 1, oriel_job.host_pes, oriel_job.host_pes,
                                oriel_job.host_members};
    predefine(ORIEL_WORLD_ID, SHMEM_TEAM_WORLD, all);
    predefine(ORIEL_EXIT_ID, SHMEM_TEAM_INVALID, all);
    predefine(ORIEL_FINALIZE_ID, SHMEM_TEAM_INVALID, all);
    predefine(ORIEL_HOST_ID, SHMEM_TEAM_INVALID, oriel_job.one_host ? all : host);
}

void oriel_teams_use_shared_memory(const struct oriel_call *call) {
    bool shares = oriel_host_sync_serves(oriel_host_group()) && oriel_segments[ORIEL_GLOBALS].reach;
    if (!oriel_job.one_host && oriel_settings.direct.value != ORIEL_OFF)
        oriel_hierarchies_start(call, oriel_world_group(), shares);
    struct oriel_pe_set self = {.start = oriel_job.pe, .stride = 1, .size = 1};
    struct oriel_pe_set host =
        oriel_job.nominal_host.size ? oriel_job.nominal_host : oriel_host_group()->members;
    predefine(ORIEL_SHARED_ID, SHMEM_TEAM_SHARED, oriel_segments[ORIEL_HEAP].reach ? host : self);
    for (int id = 0; id < ORIEL_FIRST_TEAM_ID; id++)
        oriel_group_choose_algorithms(&predefined[id].group);
}

static void release_team(struct oriel_team *team) {
    free((void *)team->group.members.table);
    oriel_handles_release(&teams, &team->entry);
}

void oriel_teams_stop(void) {
    size_t index = 0;
    for (struct oriel_team *team; (team = oriel_handles_next(&teams, sizeof *team, &index));) {
        oriel_group_close(&team->group);
        release_team(team);
    }
    for (int id = 0; id < ORIEL_FIRST_TEAM_ID; id++) oriel_group_close(&predefined[id].group);
    oriel_hierarchies_stop();
    oriel_active_sets_stop();
    oriel_team_ids_reset();
}

/* A team that needs a table has its own, because it may outlive its parent. */
static struct oriel_pe_set copy_of(const struct oriel_pe_set *members) {
    struct oriel_pe_set plain;
    if (oriel_pe_set_without_table(members, &plain)) return plain;
    int *pes = oriel_allocate((size_t)members->size, sizeof *pes);
    for (int rank = 0; rank < members->size; rank++) pes[rank] = oriel_pe_set_member(members, rank);
    return oriel_pe_set_of_table(pes, members->size);
}

/* Collective over the parent. Returns false on every PE if the team cannot be made. */
static bool create_team(struct oriel_team_call *c, int which, struct oriel_pe_set members) {
    int rank = oriel_pe_set_rank(&members, oriel_job.pe);
    struct oriel_team *team = rank < 0 ? NULL : oriel_handles_acquire(&teams, sizeof *team);
    if (rank >= 0 && !team) oriel_fail(c->call.site, "no memory for a team");
    if (team) {
        team->group.members = copy_of(&members);
        team->group.rank = rank;
        team->group.shared_domain = c->team->group.shared_domain;
        team->num_contexts = c->num_contexts[which];
    }
    if (!oriel_team_id_claim(&c->call, &c->team->group, team ? &team->group : NULL,
                             ORIEL_FIRST_TEAM_ID, ORIEL_FIRST_ACTIVE_SET_ID)) {
        if (team) release_team(team);
        if (c->team->group.rank == 0)
            oriel_warn(c->call.site, "failing: a PE can be in %d teams at once; destroy some",
                       ORIEL_MAX_TEAMS);
        return false;
    }
    if (team) {
        team->group.tag = ORIEL_FIRST_TEAM_TAG + team->group.id;
        oriel_group_choose_algorithms(&team->group);
        oriel_contexts_reserve(&team->group, team->num_contexts);
    }
    c->made[which] = team;
    return true;
}

static void destroy_team(const struct oriel_call *call, struct oriel_team *team) {
    oriel_contexts_retire(call, &team->group);
    /* Members must be done with this PE's last contribution before its id is used again. */
    oriel_group_sync(call, &team->group);
    oriel_group_close(&team->group);
    oriel_team_id_release(&team->group);
    release_team(team);
}

static bool split_2d(struct oriel_team_call *c) {
    struct oriel_pe_set row, column;
    if (c->xrange < 1) return false;
    oriel_pe_set_split_2d(&c->team->group.members, c->xrange, c->team->group.rank, &row, &column);
    if (!create_team(c, 0, row)) return false;
    if (create_team(c, 1, column)) return true;
    destroy_team(&c->call, c->made[0]);
    c->made[0] = NULL;
    return false;
}

struct colored_pe {
    int color, key, rank;
};

static int compare_keys(const void *first, const void *second) {
    const struct colored_pe *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : a->rank - b->rank;
}

static bool split_color(struct oriel_team_call *c) {
    struct oriel_group *parent = &c->team->group;
    size_t count = (size_t)parent->members.size;
    struct colored_pe own = {c->color, c->key, parent->rank};
    struct colored_pe *all = oriel_allocate(count, sizeof *all);
    oriel_group_gather(&c->call, parent, all, &own, sizeof own);
    qsort(all, count, sizeof *all, compare_keys);

    int *pes = oriel_allocate(count, sizeof *pes), size = 0;
    for (size_t i = 0; i < count && own.color >= 0; i++)
        if (all[i].color == own.color) pes[size++] = oriel_group_member(parent, all[i].rank);
    free(all);
    bool created = create_team(c, 0, oriel_pe_set_of_table(pes, size));
    free(pes);
    return created;
}

void oriel_team_perform(struct oriel_call *call) {
    struct oriel_team_call *c = (struct oriel_team_call *)call;
    struct oriel_pe_set members;
    switch (c->op) {
    case ORIEL_SPLIT_STRIDED:
        c->failed =
            !oriel_pe_set_split(&c->team->group.members, c->start, c->stride, c->size, &members) ||
            !create_team(c, 0, members);
        break;
    case ORIEL_SPLIT_2D: c->failed = !split_2d(c); break;
    case ORIEL_SPLIT_COLOR: c->failed = !split_color(c); break;
    case ORIEL_TEAM_DESTROY: destroy_team(call, c->team); break;
    }
}

void oriel_team_barrier(const struct oriel_call *call, struct oriel_team *team) {
    oriel_route_complete(call, &oriel_default_context); /* the sync itself publishes stores */
    oriel_group_sync(call, &team->group);
}

void oriel_collective_perform(struct oriel_call *call) {
    struct oriel_collective *c = (struct oriel_collective *)call;
    if (c->group->id == ORIEL_ID_PENDING) oriel_active_set_prepare(call, c->group);
    if (c->op == ORIEL_BARRIER)
        oriel_team_barrier(call, oriel_team_with(c->group));
    else if (c->op == ORIEL_SYNC)
        oriel_group_sync(call, c->group);
    else
        oriel_group_collective(c);
}
