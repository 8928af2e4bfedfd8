#include "net/heartbeat.h"

#include "base/wait.h"
#include "mpi-backend/capabilities.h"
#include "net/operation_records.h"
#include "net/operations.h"

enum { PERIOD_NS = 1000000000, PROMPT_BEATS = 2 };

static _Atomic enum state { STOPPED, RESTING, SENDING } state;
static struct oriel_stream stream;
static uint64_t due_ns;

static int next_pe(void) { return (oriel_job.pe + 1) % oriel_job.npes; }

static bool leave_rest(enum state to) {
    return atomic_compare_exchange_strong(&state, &(enum state){RESTING}, to);
}

void oriel_heartbeat_start(void) {
    if (!oriel_mpi_capabilities().misses_deaths || !oriel_job.served ||
        oriel_host_rank_of(next_pe()) >= 0)
        return;
    due_ns = oriel_now_ns() + PERIOD_NS;
    state = RESTING;
}

/* A send fails only once the network has given up on an earlier one, which on RDMA takes many
 * seconds. So the beats never stop. They slow down, since a debugger may have stopped the PE. */
static uint64_t period_ns(void) {
    int unanswered = (int)stream.batches;
    return (uint64_t)PERIOD_NS << (unanswered > PROMPT_BEATS ? unanswered - PROMPT_BEATS : 0);
}

void oriel_heartbeat_if_due(void) {
    if (state != RESTING || oriel_now_ns() < due_ns || !leave_rest(SENDING)) return;
    due_ns = oriel_now_ns() + period_ns();
    struct oriel_outgoing beat = {
        .record.kind = ORIEL_RECORD_HEARTBEAT, .pe = next_pe(), .urgency = ORIEL_SEND_NOW};
    oriel_channel_try_append(&oriel_operations, &stream, &beat);
    state = RESTING;
}

static bool stopped(void *unused) {
    (void)unused;
    return state == STOPPED || leave_rest(STOPPED);
}

void oriel_heartbeat_stop(const struct oriel_call *call) {
    oriel_wait_for(call, stopped, NULL);
    oriel_channel_quiet(call, &oriel_operations, &stream, ORIEL_ANY_PE);
    oriel_stream_release(&stream);
}
