#include "tools/check/deadlock/polling.h"

#include "base/blocking.h"
#include "base/clock.h"
#include "tools/check/deadlock/spin_trace.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"

/* By then a deadlock would have been reported. */
#define LONG_POLL_NS UINT64_C(2000000000)

#define GAP "deadlocks in loops that poll: "

static const char *const trace_gaps[] = {
    [ORIEL_TRACE_UNSUPPORTED] = GAP "finding them needs x86-64 Linux with glibc",
    [ORIEL_TRACE_OTHER_TOOL] = GAP "a debugger or a sanitizer is in use",
    [ORIEL_TRACE_SIGNAL_HANDLER] = GAP "the program has a signal handler, which may end a loop",
    [ORIEL_TRACE_SIGTRAP_TAKEN] = GAP "the program blocks or handles SIGTRAP",
};

atomic_bool oriel_pe_active;

/* Since the last look. */
static atomic_bool among_tasks;
static const void *_Atomic poll_caller;

static const char *gap, *_Atomic last_gap;

/* Of the last look: the PE got on or was blocked, and it polled. */
static atomic_bool last_known, last_polled;

/* Of the thread that is being traced. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct oriel_poll last_poll;

static _Thread_local bool traced;

void oriel_polling_among_tasks(void) {
    if (!among_tasks) among_tasks = true;
}

/* A trace must not step over other tasks, and the call might end on another thread. Handlers do no
 * harm: while one runs, the PE that sent its message is not blocked. */
bool oriel_polling_enter(void) {
    if (oriel_runtime.can_suspend()) {
        oriel_polling_among_tasks();
        return false;
    }
    traced = oriel_spin_trace_suspend();
    return true;
}

static void save_poll(const struct oriel_call *call, struct oriel_polled_word word) {
    struct oriel_poll poll = {call->site, word.place, word.pe,
                              .stack = oriel_stack_capture(call->site.caller)};
    if (call->kind == ORIEL_CALL_CONDITION) poll.awaited = oriel_awaited_word((const void *)call);
    pthread_mutex_lock(&mutex);
    last_poll = poll;
    pthread_mutex_unlock(&mutex);
}

void oriel_polling_leave(const struct oriel_call *call, bool stepped_over) {
    struct oriel_polled_word word;
    if (!oriel_is_poll(oriel_runtime.job, call, &word)) {
        if (!oriel_pe_active) oriel_pe_active = true;
    } else {
        /* A long run of gets or quiets is more likely to be work. */
        if (!poll_caller && call->kind != ORIEL_CALL_TRANSFER && call->kind != ORIEL_CALL_ORDER)
            poll_caller = call->site.caller;
        if (stepped_over && traced && word.exists) save_poll(call, word);
    }
    if (stepped_over) oriel_spin_trace_resume();
}

static struct oriel_poll take_last_poll(void) {
    pthread_mutex_lock(&mutex);
    struct oriel_poll poll = last_poll;
    last_poll = (struct oriel_poll){0};
    pthread_mutex_unlock(&mutex);
    return poll;
}

bool oriel_polls_in_vain(long thread, struct oriel_poller_thread *poller) {
    struct oriel_spin spin;
    gap = trace_gaps[oriel_spin_trace_prepare(thread)];
    take_last_poll();
    if (gap || among_tasks || !oriel_thread_spins(thread, &oriel_pe_active, &spin) || among_tasks)
        return false;
    *poller = (struct oriel_poller_thread){thread, spin.fingerprint, take_last_poll()};
    if (poller->poll.site.routine) return true;
    const void *as_return_address = (const char *)spin.instruction + 1;
    poller->poll.stack = oriel_stack_of(&as_return_address, 1);
    /* MPI may be waiting for a device. */
    if (!spin.in_executable) gap = GAP "a thread spins in a shared library";
    return spin.in_executable;
}

void oriel_polling_unsupported(void) { gap = trace_gaps[ORIEL_TRACE_UNSUPPORTED]; }

void oriel_polling_end_look(bool known) {
    static uint64_t since_ns;
    if (atomic_exchange(&among_tasks, false) && !gap) gap = GAP "the PE has unfinished tasks";
    last_gap = known ? NULL : gap;
    gap = NULL;
    const void *caller = atomic_exchange(&poll_caller, NULL);
    last_known = known;
    last_polled = caller;
    uint64_t now = oriel_now_ns();
    if (!last_gap || !caller || !since_ns) since_ns = last_gap && caller ? now : 0;
    if (since_ns && now - since_ns >= LONG_POLL_NS) oriel_unchecked_excused(last_gap, caller);
}

void oriel_polling_note_gap(void) {
    const char *standing = last_gap;
    if (!standing && !last_known && (last_polled || poll_caller))
        standing =
            GAP "a loop might end by itself, since it counts, reads a clock or does too much";
    if (standing) oriel_unchecked_excused(standing, NULL);
}
