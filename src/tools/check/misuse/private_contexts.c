#include "tools/check/misuse/private_contexts.h"

#include "base/errors.h"
#include "base/list.h"
#include "contexts/context.h"
#include "core/team.h"
#include "tools/check/report/report.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

struct private_context {
    struct oriel_link link;
    const struct oriel_context *context;
    struct oriel_site created;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_list contexts;

static bool is_private(const struct oriel_context *context) {
    return context && context->options & SHMEM_CTX_PRIVATE;
}

void oriel_private_context_add(const struct oriel_context_call *call) {
    if (call->op != ORIEL_CONTEXT_CREATE || !is_private(call->context)) return;
    struct private_context *added = oriel_allocate(1, sizeof *added);
    *added = (struct private_context){.context = call->context, .created = call->call.site};
    pthread_mutex_lock(&mutex);
    oriel_list_append(&contexts, &added->link);
    pthread_mutex_unlock(&mutex);
}

void oriel_private_context_remove(const struct oriel_context_call *call) {
    if (call->op != ORIEL_CONTEXT_DESTROY || !is_private(call->context)) return;
    pthread_mutex_lock(&mutex);
    struct private_context *found = contexts.last;
    while (found && found->context != call->context) found = found->link.previous;
    free(oriel_list_remove(&contexts, found));
    pthread_mutex_unlock(&mutex);
}

void oriel_private_contexts_check(const struct oriel_call *call) {
    struct oriel_quiet_set ended = oriel_call_quiets(call, NULL);
    if (!ended.all_contexts && !ended.team) return;
    pthread_mutex_lock(&mutex);
    for (const struct private_context *live = contexts.last; live; live = live->link.previous)
        if (ended.all_contexts || live->context->group == &ended.team->group)
            oriel_report_at(
                ORIEL_FINDING_MISUSE, call->site,
                "the SHMEM_CTX_PRIVATE context from %s at %s still exists: destroy it first",
                live->created.routine, oriel_line_of(live->created.caller));
    pthread_mutex_unlock(&mutex);
}
