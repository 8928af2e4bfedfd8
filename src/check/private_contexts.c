#include "check/private_contexts.h"

#include "base/errors.h"
#include "check/lines.h"
#include "contexts/context.h"
#include "core/team.h"

#include <stdlib.h>

struct private_context {
    const struct oriel_context *context;
    struct oriel_site created;
    struct private_context *next;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct private_context *newest;

static bool is_private(const struct oriel_context *context) {
    return context && context->options & SHMEM_CTX_PRIVATE;
}

void oriel_private_context_add(const struct oriel_context_call *call) {
    if (call->op != ORIEL_CONTEXT_CREATE || !is_private(call->context)) return;
    struct private_context *added = oriel_allocate(1, sizeof *added);
    pthread_mutex_lock(&mutex);
    *added = (struct private_context){call->context, call->call.site, newest};
    newest = added;
    pthread_mutex_unlock(&mutex);
}

void oriel_private_context_remove(const struct oriel_context_call *call) {
    if (call->op != ORIEL_CONTEXT_DESTROY || !is_private(call->context)) return;
    pthread_mutex_lock(&mutex);
    struct private_context **link = &newest;
    while (*link && (*link)->context != call->context) link = &(*link)->next;
    struct private_context *found = *link;
    if (found) *link = found->next;
    pthread_mutex_unlock(&mutex);
    free(found);
}

void oriel_private_contexts_check(const struct oriel_call *call) {
    const struct oriel_team_call *on_team = (const void *)call;
    bool all =
        call->kind == ORIEL_CALL_FINALIZE && ((const struct oriel_finalize_call *)call)->last;
    if (!all && (call->kind != ORIEL_CALL_TEAM || on_team->op != ORIEL_TEAM_DESTROY)) return;
    pthread_mutex_lock(&mutex);
    for (const struct private_context *live = newest; live; live = live->next)
        if (all || live->context->group == &on_team->team->group)
            oriel_fail(call->site,
                       "the SHMEM_CTX_PRIVATE context from %s at %s still exists: destroy it first",
                       live->created.routine, oriel_line_of(live->created.caller));
    pthread_mutex_unlock(&mutex);
}
