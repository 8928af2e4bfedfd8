#include "runtime/ending/remote_status.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/wait.h"
#include "net/channel.h"
#include "tools/check/report/verdict.h"

#include <stdlib.h>

enum { POLLS_A_CLOCK_READING = 4, SERVE_EVERY_NS = 5000000 };

static atomic_bool runs, heard_global_exit;
static _Atomic uint64_t serve_due_ns;

static struct {
    atomic_flag busy;
    bool asking;
    struct oriel_status_exchange exchange;
    uint8_t *answers; /* by PE */
} client = {.busy = ATOMIC_FLAG_INIT};

/* The record's data is the address of its exchange, which only the origin uses. */
static void answer_request(const struct oriel_record *record, struct oriel_reply *reply) {
    struct oriel_status_request request = {record->op, (uint16_t)record->offset};
    if (!oriel_being_ended) oriel_status_obey(request);
    *reply->next++ = (char)oriel_verdict_failed();
    *reply->next++ = (char)oriel_pe_state_of(oriel_own_status);
    if (request.kind == ORIEL_REQUEST_GLOBAL_EXIT) heard_global_exit = true;
}

static void take_answer(const struct oriel_record *record, struct oriel_reply *reply) {
    struct oriel_status_exchange *const *exchange = (const void *)(record + 1);
    if (*reply->next++) oriel_verdict_fail();
    (*exchange)->answer = (uint8_t)*reply->next++;
}

static struct oriel_channel channel = {
    .inbox = {.tag = ORIEL_TAG_STATUS, .kinds = {{answer_request, take_answer}}},
    .credits = ORIEL_BATCHES,
    .budget = SIZE_MAX};
static struct oriel_stream stream;

void oriel_remote_status_serve(void) {
    while (runs && oriel_channel_poll(&channel, true) != ORIEL_IDLE) continue;
    if (atomic_exchange(&heard_global_exit, false)) oriel_hooks_global_exit(false);
}

/* A probe in every round of a wait would slow all other traffic. */
static bool serve_if_due(void) {
    static _Thread_local unsigned polls __attribute__((tls_model("initial-exec")));
    if (++polls % POLLS_A_CLOCK_READING != 0) return false;
    uint64_t now = oriel_now_ns();
    if (now < serve_due_ns) return false;
    serve_due_ns = now + SERVE_EVERY_NS;
    oriel_remote_status_serve();
    return false; /* a question is no sign that a wait is about to end */
}

void oriel_remote_status_start(void) {
    oriel_channel_start(&channel);
    runs = true;
    oriel_progress_add(serve_if_due);
}

bool oriel_remote_status_runs(void) { return runs; }

static void try_send(struct oriel_status_exchange *exchange) {
    struct oriel_outgoing out = {.record = {.op = (uint8_t)exchange->request.kind,
                                            .offset = exchange->request.exit_status,
                                            .data_bytes = sizeof(void *)},
                                 .pe = exchange->pe,
                                 .urgency = ORIEL_SEND_NOW,
                                 .reply_bytes = 2,
                                 .data = (const void *)&exchange};
    exchange->sent = oriel_channel_try_append(&channel, &stream, &out);
}

void oriel_remote_status_send(struct oriel_status_exchange *exchange, int pe,
                              struct oriel_status_request request) {
    *exchange = (struct oriel_status_exchange){.pe = pe, .request = request};
    try_send(exchange);
}

enum oriel_pe_state oriel_remote_status_answer(struct oriel_status_exchange *exchange) {
    if (!exchange->sent) try_send(exchange);
    if (exchange->answer == ORIEL_PE_UNKNOWN) oriel_channel_advance(&channel, true);
    return exchange->answer;
}

static bool no_question_open(void *unused) {
    (void)unused;
    if (!client.asking) return true;
    enum oriel_pe_state state = oriel_remote_status_answer(&client.exchange);
    client.answers[client.exchange.pe] = (uint8_t)state;
    client.asking = state == ORIEL_PE_UNKNOWN;
    return !client.asking;
}

enum oriel_pe_state oriel_remote_state_of(int pe) {
    if (!runs || atomic_flag_test_and_set(&client.busy)) return ORIEL_PE_UNKNOWN;
    if (!client.answers) client.answers = oriel_allocate((size_t)oriel_job.npes, 1);
    bool may_ask = no_question_open(NULL);
    enum oriel_pe_state state = client.answers[pe];
    if (state != ORIEL_PE_EXITED) client.answers[pe] = ORIEL_PE_UNKNOWN; /* others go stale */
    if (state == ORIEL_PE_UNKNOWN && may_ask) {
        oriel_remote_status_send(&client.exchange, pe, (struct oriel_status_request){0});
        client.asking = true;
    }
    atomic_flag_clear(&client.busy);
    return state;
}

void oriel_remote_status_drain(const struct oriel_call *call) {
    oriel_wait_for_mpi(call, no_question_open, NULL);
}

void oriel_remote_status_stop(const struct oriel_call *call) {
    if (!atomic_exchange(&runs, false)) return;
    oriel_channel_stop(call, &channel);
    oriel_stream_release(&stream);
    free(client.answers);
    client.answers = NULL;
}
