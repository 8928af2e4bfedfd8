#include "runtime/ending/exited_pes.h"

#include "base/blocking.h"
#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/program_threads.h"
#include "collectives/select.h"
#include "core/team.h"
#include "messages/messages.h"
#include "mpi-backend/ending.h"
#include "runtime/ending/host_status.h"
#include "runtime/ending/polling_pes.h"
#include "runtime/ending/remote_status.h"

#include <pthread.h>

/* A verdict takes several looks, so that whatever was on its way has arrived. */
enum { ASK_NS = 50000000, LOOK_NS = 250000000, LOOKS = 4, BLOCKED_AFTER_NS = 1500000000 };

/* The checker's report of the same deadlock says more, and takes longer. */
enum { LOOKS_UNDER_CHECKER = 40 };

enum { LOOKS_TO_WARN_OF_POLLS = 20 };

static const char advice[] = "call shmem_finalize on every PE, or shmem_global_exit on one";

static const struct oriel_call *_Atomic exit_call; /* while this PE waits for all to exit */

static struct oriel_pe_report report_of(int pe) {
    const struct oriel_pe_status *status = oriel_host_status_of(pe);
    return status ? oriel_pe_report_of(status) : oriel_remote_report_of(pe);
}

static int looks_needed(void) {
    return oriel_hook_is_attached(ORIEL_HOOK_CHECK) ? LOOKS_UNDER_CHECKER : LOOKS;
}

/* Whether the PE is in a shmem_finalize that it cannot leave before this one has come too. During
 * any but the last, its other threads may still make collective calls on other teams. */
static bool is_held_in_finalize(struct oriel_finalizes theirs,
                                const struct oriel_member_wait *wait) {
    struct oriel_finalizes own = oriel_own_status->finalizes;
    if (theirs.count <= own.count || wait->call->kind == ORIEL_CALL_FINALIZE) return false;
    return theirs.includes_last || oriel_job.thread_level < SHMEM_THREAD_MULTIPLE ||
           wait->group->id == ORIEL_WORLD_ID;
}

void oriel_check_awaited_members(struct oriel_member_wait *wait) {
    if (oriel_job.phase != ORIEL_RUNNING || oriel_own_status->exited) return;
    uint64_t now = oriel_now_ns();
    if (!wait->looked_ns) wait->looked_ns = now;
    if (now - wait->looked_ns < LOOK_NS) return;
    wait->looked_ns = now;
    bool all = wait->rank == ORIEL_ALL_MEMBERS;
    for (int rank = all ? 0 : wait->rank; rank < (all ? wait->group->members.size : wait->rank + 1);
         rank++) {
        int pe = oriel_group_member(wait->group, rank);
        if (pe == oriel_job.pe) continue;
        struct oriel_pe_report report = report_of(pe);
        bool has_exited = report.state == ORIEL_PE_EXITED;
        if (!has_exited && !is_held_in_finalize(report.finalizes, wait)) continue;
        if (++wait->looks < looks_needed()) return;
        if (has_exited)
            oriel_fail(wait->call->site, "this call needs PE %d, which has already exited; %s", pe,
                       advice);
        oriel_fail(wait->call->site,
                   "this call needs PE %d, which has called shmem_finalize instead; all PEs must "
                   "make the same collective calls, in the same order",
                   pe);
    }
}

static bool only_waiters_run(int waiters) {
    bool alone =
        oriel_job.thread_level < SHMEM_THREAD_MULTIPLE && !oriel_hook_is_attached(ORIEL_HOOK_TASKS);
    return alone || oriel_at_most_threads_run(waiters);
}

/* Each waiting thread counts itself once in every period. */
static void note_blocked_thread(const struct oriel_wait *wait, uint64_t now) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static uint64_t counted_period;
    static int waiters;
    static _Thread_local uint64_t own_period;
    if (own_period == now / LOOK_NS) return;
    own_period = now / LOOK_NS;
    pthread_mutex_lock(&mutex);
    if (counted_period != own_period) waiters = 0;
    counted_period = own_period;
    int count = ++waiters;
    pthread_mutex_unlock(&mutex);
    if (only_waiters_run(count + wait->idle_workers))
        oriel_own_status->blocked_until_ns = now + UINT64_C(2) * LOOK_NS;
}

/* The lowest PE that has exited looks whether all that have not are blocked. */
static struct survey {
    int looks, looks_without_polls;
    uint64_t due_ns, looked_ns;
    bool left_to_another, has_warned;
} survey;

static struct oriel_summary summarize_job(void) {
    struct oriel_status_request request = {.kind = ORIEL_REQUEST_SURVEY};
    oriel_host_status_send(request);
    struct oriel_summary all = oriel_host_summary();
    if (!oriel_remote_status_runs() || all.pes[ORIEL_PE_WORKING] > 0 ||
        all.lowest_pe[ORIEL_PE_EXITED] < oriel_job.pe)
        return all;
    struct oriel_summary remote = oriel_remote_status_request(request);
    oriel_summary_merge(&all, &remote);
    return all;
}

static void count_look(const struct oriel_call *call, const struct oriel_summary *all) {
    bool some_poll = all->pes[ORIEL_PE_POLLING] > 0;
    survey.looks_without_polls = some_poll ? 0 : survey.looks_without_polls + 1;
    if (survey.looks_without_polls >= looks_needed())
        oriel_fail(call->site,
                   "this PE has exited, and all that have not, such as PE %d, wait for ever; %s",
                   all->lowest_pe[ORIEL_PE_BLOCKED], advice);
    if (++survey.looks < LOOKS_TO_WARN_OF_POLLS || !some_poll || survey.has_warned) return;
    survey.has_warned = true;
    oriel_warn(
        call->site,
        "this PE has exited, and all that have not only wait or poll, as PE %d does. The job "
        "hangs unless such a loop ends by itself, which oshrun --check can tell; %s",
        all->lowest_pe[ORIEL_PE_POLLING], advice);
}

static void continue_survey(const struct oriel_call *call, uint64_t now) {
    if (survey.left_to_another || now < survey.due_ns) return;
    struct oriel_summary all = summarize_job();
    if (all.lowest_pe[ORIEL_PE_EXITED] < oriel_job.pe) survey.left_to_another = true;
    int stalled = all.pes[ORIEL_PE_BLOCKED] + all.pes[ORIEL_PE_POLLING];
    int at_rest = stalled + all.pes[ORIEL_PE_EXITED];
    if (survey.left_to_another || at_rest < oriel_summary_known(&all)) {
        survey.looks = survey.looks_without_polls = 0;
        survey.due_ns = now + LOOK_NS;
        return;
    }
    /* Answers climb the tree by one level a request. A look counts only if all of them are newer
     * than the last look. */
    survey.due_ns = now + ASK_NS;
    if (!stalled || at_rest < oriel_job.npes || now < survey.looked_ns + LOOK_NS ||
        now < survey.looked_ns + all.age_ns)
        return;
    survey.looked_ns = now;
    count_look(call, &all);
}

void oriel_check_long_wait(const struct oriel_wait *wait) {
    if (oriel_job.phase != ORIEL_RUNNING) return;
    uint64_t now = oriel_now_ns();
    uint64_t since = oriel_stalled_since(&oriel_job, wait);
    if (wait->call == exit_call) {
        oriel_ending_steps++;
        if (now - wait->began_ns > LOOK_NS) continue_survey(wait->call, now);
    } else if (since && now - since > BLOCKED_AFTER_NS &&
               oriel_awaited_by(wait->call) != ORIEL_AWAITS_NETWORK &&
               !oriel_messages_in_flight()) {
        note_blocked_thread(wait, now);
    }
}

void oriel_await_all_finalizes(const struct oriel_call *call, bool is_last) {
    struct oriel_finalizes before = oriel_own_status->finalizes;
    oriel_own_status->finalizes = (struct oriel_finalizes){before.count + 1, is_last};
    oriel_group_sync(call, oriel_finalize_group());
}

void oriel_await_all_exits(const struct oriel_call *call) {
    survey = (struct survey){0};
    oriel_own_status->exited = true;
    oriel_stop_sampling_polls();
    exit_call = call;
    oriel_group_sync(call, &oriel_exit_team()->group);
    exit_call = NULL;
}
