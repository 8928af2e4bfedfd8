#include "tools/check/misuse/threads.h"

#include "base/errors.h"
#include "contexts/context.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

static pthread_t main_thread;
static struct oriel_site initialized;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_list uses;

void oriel_threads_start(struct oriel_site site) {
    main_thread = pthread_self();
    initialized = site;
}

static const struct oriel_context *context_of(const struct oriel_call *call) {
    const struct oriel_context_call *on_context = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER: return ((const struct oriel_transfer *)call)->target.context;
    case ORIEL_CALL_ATOMIC: return ((const struct oriel_atomic *)call)->target.context;
    case ORIEL_CALL_ORDER: return ((const struct oriel_order *)call)->context;
    case ORIEL_CALL_CONTEXT:
        return on_context->op == ORIEL_CONTEXT_CREATE ? NULL : on_context->context;
    default: return NULL;
    }
}

static const void *resource_of(const struct oriel_call *call) {
    if (oriel_runtime.job->thread_level == SHMEM_THREAD_SERIALIZED) return oriel_runtime.job;
    if (oriel_runtime.job->thread_level != SHMEM_THREAD_MULTIPLE ||
        call->kind == ORIEL_CALL_CONTEXT)
        return NULL;
    const struct oriel_context *context = context_of(call);
    return context && context->options & SHMEM_CTX_SERIALIZED ? context : NULL;
}

static void check_thread(const struct oriel_call *call) {
    const struct oriel_context *context = context_of(call);
    if (context && context->options & SHMEM_CTX_PRIVATE &&
        !pthread_equal(context->creator, call->thread))
        oriel_report_at(ORIEL_FINDING_MISUSE, call->site,
                        "ctx is SHMEM_CTX_PRIVATE, but another thread created it: give each "
                        "thread its own context, or create it without that option");
    if (oriel_runtime.job->thread_level <= SHMEM_THREAD_FUNNELED &&
        !pthread_equal(main_thread, call->thread) &&
        !oriel_already_reported_at(ORIEL_FINDING_MISUSE, call->site))
        oriel_report_at(ORIEL_FINDING_MISUSE, call->site,
                        "called on a second thread, but the thread level from %s at %s is %s: ask "
                        "shmem_init_thread for SHMEM_THREAD_MULTIPLE",
                        initialized.routine, oriel_line_of(initialized.caller),
                        oriel_runtime.job->thread_level ? "SHMEM_THREAD_FUNNELED"
                                                        : "SHMEM_THREAD_SINGLE");
}

void oriel_threads_enter(const struct oriel_call *call, struct oriel_exclusive_use *use) {
    *use = (struct oriel_exclusive_use){.site = call->site};
    /* The program does not choose the threads that tasks and handlers run on, so their calls break
     * no rule. */
    if (call->task || call->by_handler) return;
    check_thread(call);
    use->resource = resource_of(call);
    if (!use->resource) return;
    pthread_mutex_lock(&mutex);
    for (const struct oriel_exclusive_use *other = uses.first; other; other = other->link.next)
        if (other->resource == use->resource)
            oriel_report_at(ORIEL_FINDING_MISUSE, call->site,
                            "another thread is in %s at %s, but %s: keep the calls apart",
                            other->site.routine, oriel_line_of(other->site.caller),
                            use->resource == oriel_runtime.job
                                ? "the thread level is SHMEM_THREAD_SERIALIZED"
                                : "their context is SHMEM_CTX_SERIALIZED");
    oriel_list_append(&uses, &use->link);
    pthread_mutex_unlock(&mutex);
}

void oriel_threads_leave(struct oriel_exclusive_use *use) {
    if (!use->resource) return;
    pthread_mutex_lock(&mutex);
    oriel_list_remove(&uses, use);
    pthread_mutex_unlock(&mutex);
}
