#include "runtime/tools/services.h"

#include "base/forwarding.h"
#include "base/program_threads.h"
#include "base/progress.h"
#include "collectives/host_memory.h"
#include "collectives/select.h"
#include "contexts/route.h"
#include "core/team.h"
#include "messages/messages.h"
#include "net/operations.h"
#include "platform/process_exit.h"

static void perform(struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_TRANSFER) oriel_route_transfer(call);
    if (call->kind == ORIEL_CALL_ATOMIC) oriel_route_atomic(call);
    if (call->kind == ORIEL_CALL_ORDER) oriel_route_order(call);
}

static struct oriel_forwarding forwarding(void) { return shmemx_oriel_forwarding; }

static void run_wait(void *state) {
    const struct oriel_wait *wait = state;
    oriel_wait_for(wait->call, wait->ready, wait->state);
}

static void wait_undisturbed(const struct oriel_call *call, oriel_ready_fn *ready, void *state) {
    oriel_progress_undisturbed(run_wait,
                               &(struct oriel_wait){.call = call, .ready = ready, .state = state});
}

static bool operations_arrived(uint64_t *mark) {
    if (!*mark) *mark = oriel_channel_opened(&oriel_operations) + 1;
    return !oriel_job.polls_mpi || oriel_channel_settle(&oriel_operations, *mark - 1);
}

struct oriel_services oriel_tool_services(void) {
    return (struct oriel_services){
        .job = &oriel_job,
        .settings = &oriel_settings,
        .segments = oriel_segments,
        .relocated = &oriel_relocated,
        .world = oriel_world_group(),
        .host = oriel_host_group(),
        .default_context = &oriel_default_context,
        .locate = oriel_locate,
        .attach = oriel_hook_attach,
        .notify = oriel_hooks_notify,
        .call_continue = oriel_call_continue,
        .perform = perform,
        .route_of = oriel_route_of,
        .forwarding = forwarding,
        .wait = wait_undisturbed,
        .progress = oriel_progress,
        .can_suspend = oriel_hooks_can_suspend,
        .prepare_sleep = oriel_wait_prepare_sleep,
        .program_threads = oriel_program_threads,
        .messages_in_flight = oriel_messages_in_flight,
        .operations_arrived = operations_arrived,
        .sync = oriel_group_sync,
        .agree = oriel_group_agree,
        .gather = oriel_group_gather,
        .host_memory = oriel_host_memory,
        .open_port = oriel_port_open,
        .say = oriel_say,
        .abort_job = oriel_abort_job,
        .flush_streams = oriel_platform_flush_streams,
    };
}
