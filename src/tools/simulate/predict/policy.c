#include "tools/simulate/predict/policy.h"

#include "base/blocking.h"
#include "tools/common/delayed.h"
#include "tools/common/runtime.h"
#include "tools/simulate/predict/cluster.h"
#include "tools/simulate/predict/collectives.h"
#include "tools/simulate/predict/figures.h"
#include "tools/simulate/predict/operations.h"

enum {
    LEAST_DELAYED = 64,
    CALLS_TO_RUN_AHEAD = 32,
    LOOKAHEAD_NS = 20000,
    IDLE_LOOP_NS = 1000,
    IDLE_LOOPS_A_LATENCY = 1000,
    POLLS_A_DOUBLING = 64,
    POLLS_A_LATENCY = 16,
    LEAST_LONGEST_POLL_NS = 1000,
};

static struct oriel_policy policy;
static struct oriel_simulated_pe *own;
static struct oriel_timing timing; /* of the current call */
static uint64_t now_ns, polled_ns;
static struct oriel_polled_word last_polled;
static unsigned streamed_calls;
static bool in_collective;

void oriel_time_policy_advance(uint64_t called_ns) {
    own->returned_ns = now_ns;
    own->called_ns = now_ns = called_ns;
}

uint64_t oriel_time_policy_now(void) { return now_ns; }

/* A switch of processes for each operation of a stream would take far too long. Anywhere else a PE
 * that ran ahead could let a host-mate see its flag too early. */
static void choose_lookahead(const struct oriel_call *call) {
    bool streams =
        (call->kind == ORIEL_CALL_TRANSFER || call->kind == ORIEL_CALL_ATOMIC) &&
        !(call->kind == ORIEL_CALL_TRANSFER && ((const struct oriel_transfer *)call)->signal);
    streamed_calls = streams ? streamed_calls + (streamed_calls < CALLS_TO_RUN_AHEAD) : 0;
    policy.lookahead = streamed_calls == CALLS_TO_RUN_AHEAD ? LOOKAHEAD_NS : 0;
}

static uint64_t calls(struct oriel_call *call, uint64_t due) {
    (void)due;
    choose_lookahead(call);
    return now_ns;
}

/* The PE first pays for the messages that it has served since its last call. */
static uint64_t performs(const struct oriel_call *call, uint64_t due) {
    now_ns += own->owed_ns;
    own->owed_ns = 0;
    timing = oriel_time_operation(call, now_ns);
    const struct oriel_group *group = oriel_collective_group(call);
    in_collective = group;
    if (group) oriel_collective_begins(group);
    if (group) own->ready_ns = timing.returns_ns;
    return oriel_can_delay(call) ? due : timing.effect_ns;
}

static uint64_t issues(const struct oriel_call *call, uint64_t due) {
    (void)call;
    (void)due;
    return timing.effect_ns;
}

/* A loop that only polls takes ever longer steps, or a long wait would need millions of turns. */
static uint64_t pause_after_poll(const struct oriel_call *call) {
    struct oriel_polled_word word, last = last_polled;
    bool polls = oriel_is_poll(oriel_runtime.job, call, &word);
    if (polls && !word.exists) return 0;
    last_polled = word;
    bool is_test = call->kind == ORIEL_CALL_CONDITION || call->kind == ORIEL_CALL_LOCK;
    if (!polls || !(is_test || oriel_same_polled_word(word, last))) return polled_ns = 0;
    uint64_t loop_ns = timing.returns_ns - own->returned_ns;
    if (loop_ns > IDLE_LOOP_NS + oriel_whole_ns(oriel_figures.latency / IDLE_LOOPS_A_LATENCY))
        return 0;
    uint64_t pause_ns = polled_ns / POLLS_A_DOUBLING;
    uint64_t longest_ns =
        oriel_later(LEAST_LONGEST_POLL_NS, oriel_whole_ns(oriel_figures.latency / POLLS_A_LATENCY));
    if (pause_ns > longest_ns) pause_ns = longest_ns;
    polled_ns += pause_ns + loop_ns;
    return pause_ns;
}

static uint64_t end_of(const struct oriel_call *call, uint64_t due) {
    if (in_collective) return oriel_later(timing.returns_ns, oriel_collective_end_ns(call));
    /* The next holder learns of an unlocking as late as the answer to its request would come. */
    if (call->kind == ORIEL_CALL_LOCK) due += timing.returns_ns - timing.effect_ns;
    bool awaits_others = oriel_awaited_by(call) == ORIEL_AWAITS_PROGRAM;
    return awaits_others ? oriel_later(timing.returns_ns, due) : timing.returns_ns;
}

/* A PE that waits serves others at no cost. */
static uint64_t returns(const struct oriel_call *call, uint64_t due) {
    if (call->kind == ORIEL_CALL_INIT) return now_ns;
    now_ns = end_of(call, due) + pause_after_poll(call);
    uint64_t idle_ns = now_ns - timing.works_until_ns;
    own->owed_ns -= idle_ns < own->owed_ns ? idle_ns : own->owed_ns;
    return now_ns;
}

const struct oriel_policy *oriel_time_policy(uint64_t start_ns) {
    own = &oriel_cluster[oriel_runtime.job->pe];
    own->requested_ns = now_ns = start_ns;
    policy = (struct oriel_policy){
        .calls = calls,
        .performs = performs,
        .returns = returns,
        .issues = issues,
        .woken = oriel_later,
        .most_delayed = oriel_later(LEAST_DELAYED, 2 * (uint64_t)oriel_runtime.job->npes),
        .delivers_early = true};
    return &policy;
}
