/* The scheduler as a tool. The PEs are real processes on one machine. One runs at a time and hands
 * over at an OpenSHMEM call, and operations wait until the schedule delivers them. A policy makes
 * every choice. docs/architecture.md explains the design. */
#include "tools/common/runtime.h"
#include "tools/simulate/deliveries.h"
#include "tools/simulate/pct.h"
#include "tools/simulate/predict/predict.h"
#include "tools/simulate/scheduler.h"

#include <inttypes.h>
#include <shmem.h>

static bool scheduling, predicting;

static void refuse_impossible_job(const struct oriel_call *call) {
    const char *option = predicting ? "--predict" : "--schedule";
    const char *setting = predicting ? "ORIEL_PREDICT" : "ORIEL_SCHEDULE";
    if (oriel_runtime.settings->chaos.given)
        oriel_fail(call->site,
                   "a schedule already delays and reorders operations, so leave out "
                   "--chaos (ORIEL_CHAOS) or %s (%s)",
                   option, setting);
    if (oriel_runtime.job->real_host.size < oriel_runtime.job->npes)
        oriel_fail(call->site,
                   "%s (oshrun %s) needs all PEs on one machine, "
                   "but this job spans hosts; use --simulate-hosts instead",
                   setting, option);
}

static const struct oriel_policy *choose_policy(const struct oriel_call *call) {
    const struct oriel_setting *setting = &oriel_runtime.settings->schedule;
    uint64_t seed = oriel_tool_seed(call, setting);
    if (oriel_runtime.job->pe == 0 && setting->value == ORIEL_RANDOM_SEED)
        oriel_note((struct oriel_site){call->site.routine, NULL},
                   "schedule %" PRIu64 " (repeat it with oshrun --schedule=%" PRIu64 ")", seed,
                   seed);
    return oriel_pct_policy(seed);
}

static void start(const struct oriel_call *call) {
    if (oriel_runtime.job->pe == 0) refuse_impossible_job(call); /* the others wait for it */
    if (predicting)
        oriel_predict_start(call);
    else
        oriel_scheduler_start(call, choose_policy(call));
}

static bool is_scheduling(void) { return scheduling; }

static void on_event(struct oriel_event *event);

static void prepare(struct oriel_needs *needs) {
    static const struct oriel_hook turns = {.call = oriel_scheduler_take_call,
                                            .sees_every_call = is_scheduling,
                                            .pause = oriel_scheduler_pause,
                                            .event = on_event};
    static const struct oriel_hook timed_turns = {.call = oriel_predict_take_call,
                                                  .sees_every_call = is_scheduling,
                                                  .pause = oriel_scheduler_pause,
                                                  .event = on_event};
    static const struct oriel_hook deliveries = {.call = oriel_scheduler_perform};
    scheduling = oriel_is_scheduled(oriel_runtime.settings);
    predicting = oriel_runtime.settings->predict.given;
    if (!scheduling) return;
    needs->thread_level = SHMEM_THREAD_MULTIPLE; /* for the watchdog */
    oriel_runtime.attach(ORIEL_HOOK_TURNS, predicting ? &timed_turns : &turns);
    oriel_runtime.attach(ORIEL_HOOK_DELIVERIES, &deliveries);
}

static void on_event(struct oriel_event *event) {
    if (event->kind == ORIEL_EVENT_PREPARE) prepare(&event->needs);
    if (!scheduling || (predicting && oriel_predict_take_event(event))) return;
    switch (event->kind) {
    case ORIEL_EVENT_STARTED: start(event->call); break;
    case ORIEL_EVENT_POINTER_TAKEN: oriel_scheduler_pointer_taken(); break;
    case ORIEL_EVENT_DELAYED_PUTS: oriel_deliveries_overlay(event->get); break;
    case ORIEL_EVENT_UNFINALIZED: oriel_scheduler_exit(event->call); break;
    case ORIEL_EVENT_STOP: oriel_scheduler_stop(); break;
    default: break;
    }
}

static void load(const struct oriel_services *services, bool early) {
    (void)early;
    static const struct oriel_hook listener = {.event = on_event};
    oriel_runtime = *services;
    oriel_runtime.attach(ORIEL_HOOK_TURNS, &listener);
}

__attribute__((visibility("default")))
const struct oriel_tool shmemx_oriel_tool = {ORIEL_INTERFACE_VERSION, load};
