/* PEs and operations get random priorities, and the highest runs until it blocks. At a few change
 * points the running PE drops below all others. Most bugs need only one or two such points in the
 * right places, which is far more likely than the same order from a coin toss at every step.
 *
 * The paper spreads its points over a known number of steps. A seed must decide a run alone, so
 * here it guesses how far apart they are. Priorities are drawn anew after each collective.
 *
 * Nothing here may depend on a clock or an address, which differ between runs. */
#include "tools/simulate/pct.h"

#include "base/blocking.h"
#include "base/hash.h"
#include "tools/common/runtime.h"
#include "tools/simulate/turns.h"

enum {
    PRIORITIES = 1 << 30, /* a number beyond these is that of a PE or operation that has dropped */
    LATE_STEPS = 32,
    STEPS_TO_SLOW_DOWN = 64,
    LONGEST_RUN = 4096,
    LONG_RUN_ODDS = 3,
    MOST_POLLS = 32,
    MOST_DELAYED = 64,
};

/* What each seed picks from. */
static const unsigned short_runs[] = {4, 8, 8, 8, 16, 16, 16, 32, 64, 256};
static const unsigned delayed_sixteenths[] = {0, 1, 2, 4, 8, 12};
static const unsigned repeats_a_drop[] = {1, 4, MOST_POLLS};

#define PICK(choices) ((choices)[draw(sizeof(choices) / sizeof *(choices))])

static struct {
    uint64_t random, steps, next_change;
    unsigned short_run, delayed_sixteenths, repeats_a_drop;
    unsigned polls; /* in a row */
    struct oriel_polled_word last_polled;
} pct;

static uint64_t draw(uint64_t choices) { return oriel_random(&pct.random) % choices; }

static uint64_t lowest_priority(void) { return PRIORITIES + oriel_turns_steps(); }

/* A long program changes less and less often, since each change costs a switch of processes. */
static void place_next_change(void) {
    uint64_t most = pct.short_run + pct.steps / STEPS_TO_SLOW_DOWN;
    if (most > LONGEST_RUN || draw(LONG_RUN_ODDS) == 0) most = LONGEST_RUN;
    pct.next_change = pct.steps + 1 + draw(most);
}

static uint64_t take_step(uint64_t due) {
    if (++pct.steps < pct.next_change) return due;
    place_next_change();
    return lowest_priority();
}

/* Such a PE is likely to be waiting for one of a lower priority. */
static bool keeps_polling(const struct oriel_call *call) {
    struct oriel_polled_word word, last = pct.last_polled;
    if (!oriel_is_poll(oriel_runtime.job, call, &word)) {
        pct.polls = 0;
        pct.last_polled.exists = false;
        return false;
    }
    if (word.exists) pct.last_polled = word;
    return ++pct.polls % MOST_POLLS == 0 ||
           (oriel_same_polled_word(word, last) && draw(pct.repeats_a_drop) == 0);
}

static uint64_t calls(struct oriel_call *call, uint64_t due) {
    struct oriel_condition *condition = (void *)call;
    if (call->kind == ORIEL_CALL_CONDITION && condition->quantifier == ORIEL_ANY &&
        condition->count) {
        condition->cursor = draw(condition->count);
        condition->cursor_given = true;
    }
    return take_step(due);
}

static uint64_t returns(const struct oriel_call *call, uint64_t due) {
    bool polls = keeps_polling(call);
    if (call->kind != ORIEL_CALL_INIT && !oriel_collective_group(call))
        return polls ? lowest_priority() : take_step(due);
    place_next_change();
    return 1 + draw(PRIORITIES - 1);
}

/* An operation arrives at once, or takes its turn like a PE, or comes after all that can run. */
static uint64_t issues(const struct oriel_call *call, uint64_t due) {
    (void)call;
    (void)due;
    if (draw(16) >= pct.delayed_sixteenths) return 0;
    return draw(2) ? draw(PRIORITIES) : lowest_priority() + draw(LATE_STEPS);
}

static uint64_t woken(uint64_t due, uint64_t now) {
    (void)now;
    return due;
}

const struct oriel_policy *oriel_pct_policy(uint64_t seed) {
    static const struct oriel_policy policy = {.calls = calls,
                                               .returns = returns,
                                               .issues = issues,
                                               .woken = woken,
                                               .most_delayed = MOST_DELAYED};
    memset(&pct, 0, sizeof pct);
    pct.random = seed;
    pct.short_run = PICK(short_runs);
    pct.delayed_sixteenths = PICK(delayed_sixteenths);
    pct.repeats_a_drop = PICK(repeats_a_drop);
    pct.random = oriel_random(&pct.random) + (uint64_t)oriel_runtime.job->pe;
    return &policy;
}
