#include "api/arguments.h"
#include "api/management.h"
#include "base/hooks.h"
#include "contexts/management.h"

static struct oriel_context *submit(struct oriel_site site, struct oriel_context_call c) {
    if (!c.group && !c.context) return NULL;
    if (!c.group) c.group = c.context->group;
    c.call =
        (struct oriel_call){ORIEL_CALL_CONTEXT, .site = site, .perform = oriel_context_perform};
    oriel_submit(&c.call);
    return c.context;
}

int oriel_team_create_ctx(struct oriel_site site, shmem_team_t handle, long options,
                          shmem_ctx_t *ctx) {
    struct oriel_team *team = oriel_team_of(site, "team", handle);
    oriel_require_pointer(site, "ctx", (const void *)ctx);
    if (options & ~(SHMEM_CTX_SERIALIZED | SHMEM_CTX_PRIVATE | SHMEM_CTX_NOSTORE)) team = NULL;
    *ctx = oriel_context_handle(
        submit(site, (struct oriel_context_call){.op = ORIEL_CONTEXT_CREATE,
                                                 .group = team ? &team->group : NULL,
                                                 .options = options}));
    return *ctx == SHMEM_CTX_INVALID;
}

void oriel_ctx_destroy(struct oriel_site site, shmem_ctx_t ctx) {
    struct oriel_context *context = oriel_optional_context(site, ctx);
    if (ctx == SHMEM_CTX_DEFAULT)
        oriel_fail(site, "ctx is SHMEM_CTX_DEFAULT, which cannot be destroyed");
    submit(site, (struct oriel_context_call){.op = ORIEL_CONTEXT_DESTROY, .context = context});
}

int oriel_ctx_get_team(struct oriel_site site, shmem_ctx_t ctx, shmem_team_t *team) {
    const struct oriel_context *context = oriel_optional_context(site, ctx);
    oriel_require_pointer(site, "team", (const void *)team);
    *team = oriel_team_handle(context ? oriel_team_with(context->group) : NULL);
    return !context;
}

/* total_ops would size a buffer, but a batch's buffers are bounded and grow only as they fill. */
void oriel_ctx_session_start(struct oriel_site site, shmem_ctx_t ctx, long options,
                             const shmem_ctx_session_config_t *config, long mask) {
    struct oriel_context *context = oriel_optional_context(site, ctx);
    if (context && mask) oriel_require_pointer(site, "config", config);
    submit(site, (struct oriel_context_call){
                     .op = ORIEL_SESSION_START, .options = options, .context = context});
}

void oriel_ctx_session_stop(struct oriel_site site, shmem_ctx_t ctx) {
    submit(site, (struct oriel_context_call){.op = ORIEL_SESSION_STOP,
                                             .context = oriel_optional_context(site, ctx)});
}
