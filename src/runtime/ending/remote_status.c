#include "runtime/ending/remote_status.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/spin_lock.h"
#include "base/wait.h"
#include "runtime/ending/host_status.h"
#include "runtime/ending/host_tree.h"
#include "runtime/ending/polling_pes.h"
#include "runtime/ending/standstill.h"
#include "runtime/ending/status_messages.h"

#include <stdlib.h>

enum {
    POLLS_A_CLOCK_READING = 4,
    SERVE_EVERY_NS = 5000000,
    LATE_NS = 20000000,
    PROBES_WHEN_LATE = 16
};

static atomic_bool runs;
static _Atomic uint64_t serve_due_ns;

static struct oriel_spin_lock lock; /* guards all that follows, and the messages */
static bool draining;
static struct oriel_status_request request; /* the highest that this PE has passed on */
static _Atomic uint64_t halt_due_ns;        /* or 0 */

/* What this PE knows of a host that it asks. */
static struct link {
    enum oriel_request_kind kind;
    uint64_t first_asked_ns;
    int contacts; /* how many of its PEs are asked */
    bool bypassed;
} * links;

/* The newest answer to this kind of request from any of the host's PEs, or NULL. */
static const struct oriel_exchange *ask_contacts(int host, int from) {
    const struct oriel_exchange *newest = NULL;
    for (int choice = 0; choice < links[host].contacts; choice++) {
        int pe = oriel_host_tree_contact(host, choice);
        if (!draining || request.kind >= ORIEL_REQUEST_FLUSH)
            oriel_status_ask(pe, (struct oriel_question){request, from});
        const struct oriel_exchange *last = oriel_status_last_exchange(pe);
        if (last->kind == request.kind && (!newest || last->asked_ns > newest->asked_ns))
            newest = last;
    }
    return newest;
}

/* A contact that is stopped, or computes with no progress thread, must not cut off all that lies
 * behind it. So ever more of its host-mates are asked, and so are the host's other neighbours. */
static void react_to_silence(int host, uint64_t silent_ns) {
    uint64_t steps = silent_ns / (oriel_patience_ns() / 40), first_step = 8;
    if (request.kind < ORIEL_REQUEST_FLUSH || steps < first_step) return;
    struct link *link = &links[host];
    link->bypassed = true;
    int wanted = 2 << (steps - first_step < 16 ? steps - first_step : 16);
    if (wanted > oriel_host_tree_pes(host)) wanted = oriel_host_tree_pes(host);
    if (wanted > link->contacts) link->contacts = wanted;
}

static struct oriel_summary ask_neighbours(int host, int from);

/* Covers the host, and all that lie behind it as seen from its neighbour `from`. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree at most
static struct oriel_summary ask_host(int host, int from) {
    struct link *link = &links[host];
    /* A contact that was silent to the last request is likely to stay so, so the rest is kept. */
    if (link->kind != request.kind) link->first_asked_ns = oriel_now_ns();
    link->kind = request.kind;
    if (link->contacts == 0) link->contacts = 1;
    const struct oriel_exchange *newest = ask_contacts(host, from);
    uint64_t now = oriel_now_ns();
    react_to_silence(host, now - (newest ? newest->answered_ns : link->first_asked_ns));

    struct oriel_summary summary = {.pes[ORIEL_PE_UNKNOWN] = 1};
    if (newest) {
        summary = newest->answer.summary;
        summary.age_ns += now - newest->asked_ns;
    }
    if (!link->bypassed) return summary;
    struct oriel_summary behind = ask_neighbours(host, from);
    behind.pes[ORIEL_PE_UNKNOWN]++;
    if (oriel_summary_known(&behind) >= oriel_summary_known(&summary)) summary = behind;
    summary.bypassed_hosts++;
    return summary;
}

// NOLINTNEXTLINE(misc-no-recursion)
static struct oriel_summary ask_neighbours(int host, int from) {
    int neighbours[ORIEL_MOST_CHILDREN + 1];
    struct oriel_summary all = {0};
    for (int i = oriel_host_tree_neighbours(host, from, neighbours); i-- > 0;) {
        struct oriel_summary part = ask_host(neighbours[i], host);
        oriel_summary_merge(&all, &part);
    }
    return all;
}

static struct oriel_summary pass_on(struct oriel_status_request new_request, int from) {
    if (new_request.kind > request.kind) request = new_request;
    return ask_neighbours(oriel_host_tree_own_host(), from);
}

/* A host that has halted passes nothing on. So it halts only when all behind it have heard, or
 * have had long enough. */
static void schedule_halt(const struct oriel_summary *behind) {
    if (behind->pes[ORIEL_PE_UNKNOWN] == 0)
        halt_due_ns = oriel_now_ns();
    else if (!halt_due_ns)
        halt_due_ns = oriel_now_ns() + oriel_halt_patience_ns();
}

static struct oriel_answer answer(struct oriel_question question) {
    struct oriel_answer answer = {oriel_host_summary(), oriel_pe_report_of(oriel_own_status)};
    answer.summary.tool_failed = oriel_hooks_verdict().failed;
    enum oriel_request_kind kind = question.request.kind;
    bool settles_survey = kind == ORIEL_REQUEST_SURVEY && answer.summary.pes[ORIEL_PE_WORKING] > 0;
    if (kind == ORIEL_REQUEST_STATE || settles_survey) return answer;
    struct oriel_summary behind = pass_on(question.request, question.from_host);
    if (kind == ORIEL_REQUEST_HALT) schedule_halt(&behind);
    oriel_summary_merge(&answer.summary, &behind);
    return answer;
}

/* Returns the highest request that this host is now to obey. */
static struct oriel_status_request answer_questions(void) {
    struct oriel_status_request due = {0};
    struct oriel_question question;
    for (int pe; oriel_status_receive(&pe, &question);) {
        oriel_status_answer(pe, answer(question));
        if (question.request.kind > due.kind && question.request.kind != ORIEL_REQUEST_HALT)
            due = question.request;
    }
    return halt_due_ns && oriel_now_ns() >= halt_due_ns ? request : due;
}

void oriel_remote_status_serve(void) {
    struct oriel_status_request due = {0};
    /* The probe is made without the lock. A thread can be kept waiting inside MPI for seconds by
     * another's transfers, and must not stop that other thread from answering. */
    if (runs && (halt_due_ns || oriel_status_has_question()) && oriel_spin_try_lock(&lock)) {
        if (runs) due = answer_questions();
        oriel_spin_unlock(&lock);
    }
    oriel_host_status_send(due);
    if (oriel_host_status_request().kind == ORIEL_REQUEST_SURVEY) oriel_sample_polls();
    if (oriel_own_status->flushed && oriel_host_status_request().kind >= ORIEL_REQUEST_FLUSH)
        oriel_standstill_begin();
    /* The profile needs MPI, which the thread that flushes may not call. */
    if (oriel_host_status_request().kind == ORIEL_REQUEST_GLOBAL_EXIT && !oriel_being_ended)
        oriel_hooks_global_exit(false);
}

/* A probe in every round of a wait would slow all other traffic. */
static bool serve_if_due(void) {
    static _Thread_local unsigned polls __attribute__((tls_model("initial-exec")));
    if (++polls % POLLS_A_CLOCK_READING != 0) return false;
    uint64_t now = oriel_now_ns();
    if (now < serve_due_ns) return false;
    /* A PE that is busy with transfers polls seldom, and MPI needs several probes to take in a
     * message. So it then makes up for them, and looks at the clock in its very next poll. */
    bool late = now - serve_due_ns > LATE_NS;
    if (late) polls--;
    serve_due_ns = now + SERVE_EVERY_NS;
    for (int probes = late ? PROBES_WHEN_LATE : 1; probes > 0; probes--)
        oriel_remote_status_serve();
    return false; /* a question is no sign that a wait is about to end */
}

void oriel_remote_status_start(const struct oriel_call *call) {
    oriel_host_tree_start(call, oriel_host_status_of(oriel_job.pe));
    oriel_status_messages_start();
    links = oriel_allocate((size_t)oriel_host_tree_size(), sizeof *links);
    request = (struct oriel_status_request){0};
    draining = false;
    runs = true;
    oriel_progress_add(serve_if_due);
}

bool oriel_remote_status_runs(void) { return runs; }

struct oriel_summary oriel_remote_status_request(struct oriel_status_request new_request) {
    struct oriel_summary summary = {0};
    /* Only for a while: a signal handler may have interrupted the holder. */
    uint64_t end = oriel_now_ns() + SERVE_EVERY_NS;
    while (!oriel_spin_try_lock(&lock))
        if (oriel_now_ns() > end) return summary;
    if (runs) summary = pass_on(new_request, ORIEL_NO_HOST);
    oriel_spin_unlock(&lock);
    if (summary.tool_failed)
        oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_VERDICT, .verdict.failed = true});
    return summary;
}

/* Of the states, only ORIEL_PE_EXITED stays true. Any other is as old as the call before this one.
 */
struct oriel_pe_report oriel_remote_report_of(int pe) {
    if (!runs || !oriel_spin_try_lock(&lock)) return (struct oriel_pe_report){0};
    struct oriel_pe_report report = oriel_status_last_exchange(pe)->answer.report;
    if (report.state != ORIEL_PE_EXITED && !draining)
        oriel_status_ask(pe, (struct oriel_question){0});
    oriel_spin_unlock(&lock);
    return report;
}

static bool is_drained(void *unused) {
    (void)unused;
    if (!oriel_spin_try_lock(&lock)) return false;
    draining = true;
    bool done = oriel_status_messages_done();
    oriel_spin_unlock(&lock);
    return done;
}

void oriel_remote_status_drain(const struct oriel_call *call) {
    if (runs) oriel_wait_for_mpi(call, is_drained, NULL);
}

void oriel_remote_status_stop(const struct oriel_call *call) {
    if (!runs) return;
    oriel_remote_status_drain(call); /* for the answers that were given in the barrier */
    oriel_spin_lock(&lock);
    runs = false;
    oriel_spin_unlock(&lock);
    oriel_status_messages_stop();
    oriel_host_tree_stop();
    free(links);
}
