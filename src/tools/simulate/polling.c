#include "tools/simulate/polling.h"

#include "tools/common/runtime.h"
#include "tools/common/spin_tracer.h"
#include "tools/simulate/inexact.h"
#include "tools/simulate/threads.h"
#include "tools/simulate/turns.h"

/* For each PE of the job. By then every blocked PE has looked at its words again. */
enum { POLLS_BEFORE_TRACE = 2 * ORIEL_STEPS_A_RECHECK };

static const struct oriel_spin_tracer *tracer;
static atomic_bool pointers_taken, interrupted;
static struct oriel_polled_word last_word;
static _Atomic uint64_t polls, polls_began_at; /* since the job's changes had that count */

void oriel_polls_start(void) {
    tracer =
        oriel_runtime.notify((struct oriel_event){.kind = ORIEL_EVENT_SPIN_TRACER}).spin_tracer;
    polls = 0;
    pointers_taken = false;
}

void oriel_polls_stop(void) { interrupted = true; }

void oriel_polls_suspend_trace(void) { tracer->suspend(); }

void oriel_polls_resume_trace(void) { tracer->resume(); }

void oriel_polls_pointer_taken(void) {
    pointers_taken = true;
    oriel_turns_count_change();
}

/* Gets from one word after another are work. */
static bool only_looks(const struct oriel_call *call) {
    struct oriel_polled_word word, last = last_word;
    if (!oriel_is_poll(oriel_runtime.job, call, &word)) return false;
    if (word.exists) last_word = word;
    return call->kind != ORIEL_CALL_TRANSFER || oriel_same_polled_word(word, last);
}

void oriel_polls_count(const struct oriel_call *call) {
    if (!only_looks(call)) oriel_turns_count_change();
    if (polls_began_at == oriel_turns_changes()) {
        polls++;
        return;
    }
    polls = 0;
    polls_began_at = oriel_turns_changes();
    interrupted = true;
}

const struct oriel_polled_word *oriel_polled_in_vain(void) {
    return oriel_turns_spins() ? &last_word : NULL;
}

void oriel_polls_look(struct oriel_site site, uint64_t cpu_ns) {
    static uint64_t seen_changes, polled_ns;
    interrupted = false;
    uint64_t changes = oriel_turns_changes();
    bool in_vain = changes == seen_changes && changes == polls_began_at &&
                   polls > (uint64_t)POLLS_BEFORE_TRACE * oriel_runtime.job->npes;
    seen_changes = changes;
    polled_ns = in_vain ? polled_ns + cpu_ns : 0;
    if (!in_vain) return;
    if (oriel_turns_spins() || (!pointers_taken && !oriel_other_threads_run() &&
                                tracer->spins(oriel_scheduled_thread(), &interrupted)))
        oriel_turns_mark_spinning(changes);
    else if (polled_ns / 1000000 > oriel_runtime.settings->turn_limit.value)
        oriel_give_up_schedule(ORIEL_INEXACT_POLLS, site);
}
