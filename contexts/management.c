#include "contexts/management.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/settings.h"
#include "contexts/route.h"
#include "contexts/window_allocator.h"
#include "net/operations.h"

/* Guards the allocator and every context's `group`; taken only to create and destroy. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_window_allocator allocator;

void oriel_contexts_use_windows(int windows) {
    oriel_windows_init(&allocator, (struct oriel_window_rules){
                                       .windows = windows,
                                       .policy = oriel_settings.ctx_policy.value,
                                       .threshold = (int)oriel_settings.ctx_threshold.value,
                                       .private_windows = oriel_settings.ctx_private.value,
                                       .seed = (uint64_t)oriel_job.pe,
                                   });
}

void oriel_contexts_start(struct oriel_group *world) {
    oriel_default_context = (struct oriel_context){
        .entry.handle = (uintptr_t)SHMEM_CTX_DEFAULT,
        .members = world->members,
        .group = world,
    };
}

struct oriel_context *oriel_context_create(struct oriel_site site, struct oriel_group *group,
                                           long options) {
    bool private = options & SHMEM_CTX_PRIVATE;
    pthread_mutex_lock(&mutex);
    struct oriel_context *context = oriel_handles_acquire(&oriel_contexts, sizeof *context);
    if (context) {
        context->members = group->members;
        context->group = group;
        context->options = options;
        context->completion.serialized = options & (SHMEM_CTX_PRIVATE | SHMEM_CTX_SERIALIZED);
        context->creator = pthread_self();
        context->completion.window = oriel_windows_place(
            &allocator, private ? (uintptr_t)pthread_self() : 0, &group->reserved_windows);
        const struct oriel_window_use *use = &allocator.windows[context->completion.window];
        oriel_debug(site, "%s context placed on window %d (%s, %d contexts); %d of %d windows free",
                    private ? "private" : "shared", context->completion.window,
                    use->state == ORIEL_WINDOW_PRIVATE ? "private" : "shared", use->contexts,
                    allocator.free, allocator.rules.windows);
    }
    pthread_mutex_unlock(&mutex);
    return context;
}

static void destroy(const struct oriel_call *call, struct oriel_context *context) {
    oriel_route_quiet(call, context);
    oriel_stream_release(&context->stream);
    oriel_completion_release(&context->completion);
    pthread_mutex_lock(&mutex);
    oriel_windows_release(&allocator, context->completion.window);
    oriel_handles_release(&oriel_contexts, &context->entry);
    pthread_mutex_unlock(&mutex);
}

void oriel_context_perform(struct oriel_call *call) {
    struct oriel_context_call *c = (struct oriel_context_call *)call;
    switch (c->op) {
    case ORIEL_CONTEXT_CREATE:
        c->context = oriel_context_create(call->site, c->group, c->options);
        break;
    case ORIEL_CONTEXT_DESTROY: destroy(call, c->context); break;
    case ORIEL_SESSION_START:
        if (c->options & SHMEM_CTX_SESSION_BATCH) c->context->batching = true;
        break;
    case ORIEL_SESSION_STOP:
        c->context->batching = false;
        if (c->context->stream.batches > 0) oriel_channel_advance(&oriel_operations, true);
        break;
    }
}

void oriel_contexts_reserve(struct oriel_group *group, int contexts) {
    pthread_mutex_lock(&mutex);
    group->reserved_windows = oriel_windows_reserve(&allocator, contexts);
    pthread_mutex_unlock(&mutex);
}

static struct oriel_context *next_of_group(const struct oriel_group *group, size_t *index) {
    struct oriel_context *context;
    pthread_mutex_lock(&mutex);
    do context = oriel_handles_next(&oriel_contexts, sizeof *context, index);
    while (context && group && context->group != group);
    pthread_mutex_unlock(&mutex);
    return context;
}

void oriel_contexts_retire(const struct oriel_call *call, struct oriel_group *group) {
    size_t index = 0;
    for (struct oriel_context *context; (context = next_of_group(group, &index));)
        destroy(call, context);
    if (!group) return;
    pthread_mutex_lock(&mutex);
    oriel_windows_unreserve(&allocator, &group->reserved_windows);
    pthread_mutex_unlock(&mutex);
}

void oriel_contexts_quiet_all(const struct oriel_call *call) {
    size_t index = 0;
    for (struct oriel_context *context; (context = next_of_group(NULL, &index));)
        oriel_route_quiet(call, context);
}
