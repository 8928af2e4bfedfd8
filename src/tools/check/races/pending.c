#include "tools/check/races/pending.h"

#include "base/errors.h"
#include "core/team.h"
#include "tools/check/races/actors.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

/* A context's state passes to the next one that takes its place in the table of handles. */
struct context_state {
    struct context_state *next;
    const struct oriel_context *context;
    uint32_t number;
    _Atomic uint64_t fences;
    /* By PE: odd while its history may hold incomplete operations. Each of them changes it, so that
     * a quiet can tell whether another thread has added one meanwhile. */
    _Atomic uint32_t marks[];
};

enum { DEFAULT_CONTEXT = 1 };

static struct context_state *_Atomic *states, *_Atomic all_states;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Atomic oriel_time quiets;
static atomic_int odd_marks;

void oriel_pending_start(void) {
    states = oriel_allocate(DEFAULT_CONTEXT + 1 + ORIEL_MAX_HANDLES, sizeof *states);
    quiets = 0;
    odd_marks = 0;
}

void oriel_pending_stop(void) {
    while (all_states) {
        struct context_state *state = all_states;
        all_states = state->next;
        free(state);
    }
    free((void *)states);
}

static struct context_state *state_of(const struct oriel_context *context) {
    uint32_t number = DEFAULT_CONTEXT;
    if (context != oriel_runtime.default_context)
        number += 1 + context->entry.handle % ORIEL_MAX_HANDLES;
    if (states[number]) return states[number];
    pthread_mutex_lock(&mutex);
    if (!states[number]) {
        struct context_state *state =
            oriel_allocate(1, sizeof *state + oriel_runtime.job->npes * sizeof *state->marks);
        state->next = all_states;
        state->context = context;
        state->number = number;
        states[number] = all_states = state;
    }
    pthread_mutex_unlock(&mutex);
    return states[number];
}

struct oriel_operation oriel_operation_at(struct oriel_site site,
                                          const struct oriel_context *context, int target,
                                          enum oriel_access_kind kind) {
    const struct context_state *state = context ? state_of(context) : NULL;
    return (struct oriel_operation){.stack = oriel_stack_capture(site.caller),
                                    .fences = state ? state->fences : 0,
                                    .context = state ? state->number : 0,
                                    .milestone = oriel_own_history()->header->last_milestone,
                                    .pe = oriel_runtime.job->pe,
                                    .target = target,
                                    .routine = oriel_routine_index(site.routine),
                                    .kind = kind,
                                    .complete = !context,
                                    .shared_domain = context && context->group->shared_domain};
}

void oriel_pending_expect(const struct oriel_operation *operation, int pe) {
    _Atomic uint32_t *mark = &states[operation->context]->marks[pe];
    uint32_t before = *mark;
    while (!atomic_compare_exchange_weak(mark, &before, (before + 1) | 1)) continue;
    if (before % 2 == 0) odd_marks++;
}

void oriel_pending_fence(const struct oriel_context *context) {
    state_of(context)->fences++;
    oriel_actor_tick();
}

/* This PE's own history also holds the local buffers of operations on other PEs. */
static void quiet_history(struct context_state *state, int pe, int target, oriel_time *count) {
    uint32_t mark = state->marks[pe];
    if (mark % 2 == 0) return;
    if (!*count) *count = ++quiets;
    struct oriel_query query = {ORIEL_QUERY_QUIET, .quiets = *count,
                                .access.operation = {.context = state->number,
                                                     .pe = oriel_runtime.job->pe,
                                                     .target = target}};
    oriel_actor_ask(pe, &query);
    if (query.answer && (pe != oriel_runtime.job->pe || target < 0) &&
        atomic_compare_exchange_strong(&state->marks[pe], &mark, mark + 1))
        odd_marks--;
}

/* Another thread's quiet may already have completed the operations, so the caller is ordered after
 * all of this PE's quiets so far. */
uint32_t oriel_pending_quiet(const struct oriel_context *context, int pe) {
    struct context_state *state = state_of(context);
    oriel_time count = 0;
    for (int other = 0; pe < 0 && other < oriel_runtime.job->npes; other++)
        quiet_history(state, other, pe, &count);
    if (pe >= 0) quiet_history(state, pe, pe, &count);
    if (pe >= 0 && pe != oriel_runtime.job->pe)
        quiet_history(state, oriel_runtime.job->pe, pe, &count);
    oriel_actor_learn_quiets(quiets);
    return state->number;
}

void oriel_pending_each_context(const struct oriel_team *team,
                                void (*act)(const struct oriel_context *context, int pe)) {
    for (const struct context_state *state = all_states; state; state = state->next)
        if (state->context->entry.handle && state->context->group == &team->group)
            act(state->context, -1);
}

bool oriel_pending_exists(void) { return odd_marks; }
