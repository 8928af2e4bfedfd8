#include "tools/simulate/predict/predict.h"

#include "base/blocking.h"
#include "platform/redirect.h"
#include "tools/common/runtime.h"
#include "tools/simulate/predict/batches.h"
#include "tools/simulate/predict/clock.h"
#include "tools/simulate/predict/cluster.h"
#include "tools/simulate/predict/figures.h"
#include "tools/simulate/predict/policy.h"
#include "tools/simulate/predict/program_clocks.h"
#include "tools/simulate/predict/sites.h"
#include "tools/simulate/predict/stopwatch.h"
#include "tools/simulate/scheduler.h"
#include "tools/simulate/turns.h"

static uint64_t start_ns, returned_ns;
static bool reported;

static bool records_sites(void) { return oriel_runtime.settings->predict_record.given; }

static void sleep_for(uint64_t duration_ns) {
    uint64_t end_ns = oriel_clock_pause() + duration_ns;
    oriel_time_policy_advance(end_ns);
    oriel_scheduler_sleep_until(end_ns);
    oriel_clock_resume(end_ns);
}

static void refuse_what_is_not_modelled(struct oriel_site site) {
    const struct oriel_settings *settings = oriel_runtime.settings;
    if (settings->schedule.given)
        oriel_fail(site, "simulated time decides the order of a prediction, so leave out "
                         "--schedule (ORIEL_SCHEDULE) or --predict (ORIEL_PREDICT)");
    if (settings->direct.value == ORIEL_OFF || settings->progress.value == ORIEL_OFF)
        oriel_fail(site, "--predict (ORIEL_PREDICT) has no model of a job with %s=off",
                   settings->direct.value == ORIEL_OFF ? "ORIEL_DIRECT" : "ORIEL_PROGRESS");
    oriel_figures_read(site, settings->predict.text);
    if (settings->check.value)
        oriel_warn(site, "the checker's own work counts as computing, so this prediction is too "
                         "long; leave out --check for a true one");
    if (!oriel_can_redirect())
        oriel_warn(site, "on this system only shmemx_wtime and the profile follow simulated time, "
                         "and the program's other clocks and its sleeps are real");
}

/* The profiler starts next, and the rest of start-up is to take no time. */
static void choose_start(const struct oriel_call *call) {
    start_ns = oriel_clock_read();
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MAX, &start_ns, 1);
    oriel_clock_hold(start_ns);
}

/* The job ends when its last PE has come to its last call. */
static uint64_t end_of_job(void) {
    uint64_t end_ns = start_ns;
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++)
        end_ns = oriel_later(end_ns, oriel_cluster[pe].called_ns);
    return end_ns;
}

void oriel_predict_start(const struct oriel_call *call) {
    /* One PE speaks, while the others wait in the next collective. */
    if (oriel_runtime.job->pe == 0) refuse_what_is_not_modelled(call->site);
    oriel_cluster_start(call);
    oriel_figures_read(call->site, oriel_runtime.settings->predict.text);
    oriel_redirect_program_clocks(sleep_for);
    pthread_atfork(NULL, NULL, oriel_clock_release); /* a child process is no PE */
    returned_ns = start_ns;
    reported = false;
    oriel_scheduler_start(call, oriel_time_policy(start_ns));
    oriel_stopwatch_start();
    oriel_clock_resume(start_ns);
}

void oriel_predict_take_call(struct oriel_call *call) {
    if (!oriel_clock_is_simulated()) {
        oriel_scheduler_take_call(call);
        return;
    }
    uint64_t called_ns = oriel_clock_pause();
    oriel_time_policy_advance(called_ns);
    oriel_scheduler_take_call(call);
    uint64_t end_ns = oriel_time_policy_now();
    bool has_ended = oriel_turns_released() && !oriel_turns_given_up();
    if (has_ended) end_ns = end_of_job();
    if (records_sites()) oriel_sites_add(call->site, called_ns - returned_ns, end_ns - called_ns);
    if (!has_ended && oriel_awaited_by(call) != ORIEL_AWAITS_NETWORK)
        oriel_cluster[oriel_runtime.job->pe].waited_ns += end_ns - called_ns;
    oriel_clock_resume(returned_ns = end_ns);
}

static void on_pointer_taken(void) {
    bool is_simulated = oriel_clock_is_simulated();
    uint64_t now_ns = is_simulated ? oriel_clock_pause() : 0;
    oriel_scheduler_pointer_taken();
    if (is_simulated) oriel_clock_resume(now_ns);
}

static void say_time(struct oriel_site site, uint64_t total_ns) {
    int npes = oriel_runtime.job->npes, hosts = oriel_runtime.job->simulated_hosts;
    double ms = (double)total_ns / 1e6;
    if (oriel_turns_given_up())
        oriel_warn(site, "there is no prediction: since the PEs began to run freely, their clocks "
                         "have followed this machine's");
    else
        oriel_note(site, "predicted time: %.3f %s for %d PE%s on %d host%s%s",
                   ms < 1000 ? ms : ms / 1000, ms < 1000 ? "ms" : "s", npes, npes > 1 ? "s" : "",
                   hosts > 1 ? hosts : 1, hosts > 1 ? "s" : "",
                   oriel_turns_inexact() ? " (not exact: see the warning above)" : "");
}

/* The others wait for this PE, so its lines are the causes and theirs only the symptoms. */
static int busiest_pe(void) {
    int busiest = 0;
    for (int pe = 1; pe < oriel_runtime.job->npes; pe++)
        if (oriel_cluster[pe].called_ns - oriel_cluster[pe].waited_ns >
            oriel_cluster[busiest].called_ns - oriel_cluster[busiest].waited_ns)
            busiest = pe;
    return busiest;
}

static void report(struct oriel_site site) {
    if (reported) return;
    reported = true;
    uint64_t end_ns = end_of_job();
    if (oriel_runtime.job->pe == 0) say_time(site, end_ns - start_ns);
    if (!records_sites() || oriel_turns_given_up() || oriel_runtime.job->pe != busiest_pe()) return;
    oriel_sites_write(site, oriel_runtime.settings->predict_record.text, end_ns - start_ns);
}

static void on_unfinalized(const struct oriel_call *call) {
    if (oriel_clock_is_simulated()) {
        uint64_t called_ns = oriel_clock_pause();
        oriel_time_policy_advance(called_ns);
        if (records_sites()) oriel_sites_add(call->site, called_ns - returned_ns, 0);
    }
    oriel_scheduler_exit(call);
    if (oriel_cluster) report(call->site);
}

static void on_global_exit(void) {
    if (!oriel_clock_is_simulated()) return;
    say_time((struct oriel_site){"shmem_global_exit", NULL}, oriel_clock_pause() - start_ns);
}

static void on_stop(const struct oriel_call *call) {
    oriel_clock_release();
    report(call->site);
    oriel_scheduler_stop();
    oriel_batches_forget(NULL);
    oriel_cluster_stop();
}

bool oriel_predict_take_event(struct oriel_event *event) {
    switch (event->kind) {
    case ORIEL_EVENT_SIMULATED_CLOCK:
        event->clock.for_program = oriel_clock_read_for_program;
        event->clock.for_tools = oriel_clock_read;
        return true;
    case ORIEL_EVENT_START: choose_start(event->call); return true;
    case ORIEL_EVENT_POINTER_TAKEN: on_pointer_taken(); return true;
    case ORIEL_EVENT_UNFINALIZED: on_unfinalized(event->call); return true;
    case ORIEL_EVENT_STOP: on_stop(event->call); return true;
    case ORIEL_EVENT_GLOBAL_EXIT:
        if (event->called_here) on_global_exit();
        return false;
    default: return false;
    }
}
