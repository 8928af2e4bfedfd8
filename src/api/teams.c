#include "api/arguments.h"
#include "api/management.h"
#include "base/hooks.h"

#include <shmemx.h>

int oriel_team_my_pe(struct oriel_site site, shmem_team_t handle) {
    const struct oriel_team *team = oriel_team_of(site, "team", handle);
    return team ? team->group.rank : -1;
}

int oriel_team_n_pes(struct oriel_site site, shmem_team_t handle) {
    const struct oriel_team *team = oriel_team_of(site, "team", handle);
    return team ? team->group.members.size : -1;
}

int oriel_team_get_config(struct oriel_site site, shmem_team_t handle, long mask,
                          shmem_team_config_t *config) {
    const struct oriel_team *team = oriel_team_of(site, "team", handle);
    if (!team || mask & ~SHMEM_TEAM_NUM_CONTEXTS) return 1;
    if (!mask) return 0;
    oriel_require_pointer(site, "config", config);
    config->num_contexts = team->num_contexts;
    return 0;
}

int oriel_team_translate_pe(struct oriel_site site, shmem_team_t from, int pe, shmem_team_t to) {
    const struct oriel_team *source = oriel_team_of(site, "src_team", from);
    const struct oriel_team *dest = oriel_team_of(site, "dest_team", to);
    if (!source || !dest || pe < 0 || pe >= source->group.members.size) return -1;
    return oriel_pe_set_rank(&dest->group.members, oriel_pe_set_member(&source->group.members, pe));
}

static int num_contexts(struct oriel_site site, const shmem_team_config_t *config, long mask) {
    if (!(mask & SHMEM_TEAM_NUM_CONTEXTS)) return 0;
    oriel_require_pointer(site, "config", config);
    if (config->num_contexts < 0)
        oriel_fail(site, "num_contexts is %d, but it cannot be negative", config->num_contexts);
    return config->num_contexts;
}

static int submit(struct oriel_site site, struct oriel_team_call *c) {
    if (!c->team) return 1;
    c->call = (struct oriel_call){ORIEL_CALL_TEAM, .site = site, .perform = oriel_team_perform};
    oriel_submit(&c->call);
    return c->failed;
}

int oriel_team_split_strided(struct oriel_site site, shmem_team_t parent, int start, int stride,
                             int size, const shmem_team_config_t *config, long mask,
                             shmem_team_t *team) {
    struct oriel_team_call c = {
        .op = ORIEL_SPLIT_STRIDED,
        .team = oriel_team_of(site, "parent_team", parent),
        .start = start,
        .stride = stride,
        .size = size,
        .num_contexts = {num_contexts(site, config, mask)},
    };
    oriel_require_pointer(site, "new_team", (const void *)team);
    int status = submit(site, &c);
    *team = oriel_team_handle(c.made[0]);
    return status;
}

int oriel_team_split_2d(struct oriel_site site, shmem_team_t parent, int xrange,
                        const shmem_team_config_t *x_config, long x_mask, shmem_team_t *x_team,
                        const shmem_team_config_t *y_config, long y_mask, shmem_team_t *y_team) {
    struct oriel_team_call c = {
        .op = ORIEL_SPLIT_2D,
        .team = oriel_team_of(site, "parent_team", parent),
        .xrange = xrange,
        .num_contexts = {num_contexts(site, x_config, x_mask),
                         num_contexts(site, y_config, y_mask)},
    };
    oriel_require_pointer(site, "xaxis_team", (const void *)x_team);
    oriel_require_pointer(site, "yaxis_team", (const void *)y_team);
    int status = submit(site, &c);
    *x_team = oriel_team_handle(c.made[0]);
    *y_team = oriel_team_handle(c.made[1]);
    return status;
}

void oriel_team_split_color(struct oriel_site site, shmem_team_t parent, int color, int key,
                            shmem_team_t *team) {
    struct oriel_team_call c = {
        .op = ORIEL_SPLIT_COLOR,
        .team = oriel_team_of(site, "parent_team", parent),
        .color = color,
        .key = key,
    };
    if (!c.team) oriel_fail(site, "parent_team is SHMEM_TEAM_INVALID, so it cannot be split");
    if (color < 0 && color != SHMEM_COLOR_UNDEFINED)
        oriel_fail(site, "color is %d, but it must be SHMEM_COLOR_UNDEFINED or at least 0", color);
    oriel_require_pointer(site, "new_team", (const void *)team);
    submit(site, &c);
    *team = oriel_team_handle(c.made[0]);
}

void oriel_team_destroy(struct oriel_site site, shmem_team_t team) {
    struct oriel_team_call c = {.op = ORIEL_TEAM_DESTROY,
                                .team = oriel_team_of(site, "team", team)};
    if (team == SHMEM_TEAM_WORLD || team == SHMEM_TEAM_SHARED)
        oriel_fail(site, "team is %s, and a predefined team cannot be destroyed",
                   team == SHMEM_TEAM_WORLD ? "SHMEM_TEAM_WORLD" : "SHMEM_TEAM_SHARED");
    submit(site, &c);
}
