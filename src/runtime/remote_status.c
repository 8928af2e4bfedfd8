#include "runtime/remote_status.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"
#include "base/progress.h"
#include "base/wait.h"

#include <stdlib.h>

enum { POLLS_A_CLOCK_READING = 4, SERVE_EVERY_NS = 5000000 };

enum { REQUEST_TAG = ORIEL_TAG_STATUS, STATE_TAG, FLUSHED_TAG };

static atomic_bool runs;

static struct {
    atomic_flag busy;
    _Atomic uint64_t due_ns;
    int asker; /* -1 unless a request is being received */
    struct oriel_request receive;
    struct oriel_status_request request;
    bool answering;
    uint8_t answer;
    struct oriel_request send;
} server = {.busy = ATOMIC_FLAG_INIT, .asker = -1};

static struct {
    atomic_flag busy;
    int asked_pe; /* -1 if no question is open */
    struct oriel_status_exchange exchange;
    uint8_t *answers; /* by PE */
} client = {.busy = ATOMIC_FLAG_INIT, .asked_pe = -1};

/* A question about the state may be open when the job starts to end. */
static int answer_tag(struct oriel_status_request request) {
    return request.kind == ORIEL_REQUEST_STATE ? STATE_TAG : FLUSHED_TAG;
}

static bool has_answered(void *unused) {
    (void)unused;
    if (server.answering && oriel_mpi_test(&server.send, NULL)) server.answering = false;
    return !server.answering;
}

static bool has_received(void) {
    struct oriel_arrival arrival;
    if (server.asker < 0 && oriel_mpi_probe(REQUEST_TAG, &arrival)) {
        server.asker = arrival.pe;
        server.receive =
            oriel_mpi_receive(&server.request, sizeof server.request, arrival.pe, REQUEST_TAG);
    }
    return server.asker >= 0 && oriel_mpi_test(&server.receive, NULL);
}

void oriel_remote_status_serve(void) {
    if (!runs || atomic_flag_test_and_set(&server.busy)) return;
    bool global_exit = false;
    while (has_answered(NULL) && has_received()) {
        if (!oriel_being_ended) oriel_status_obey(server.request);
        server.answer = (uint8_t)oriel_pe_state_of(oriel_own_status);
        server.send = oriel_mpi_send(&server.answer, 1, server.asker, answer_tag(server.request));
        server.answering = true;
        server.asker = -1;
        global_exit |= server.request.kind == ORIEL_REQUEST_GLOBAL_EXIT;
    }
    atomic_flag_clear(&server.busy);
    if (global_exit) oriel_hooks_global_exit(false);
}

/* A probe in every round of a wait would slow all other traffic. */
static bool serve_if_due(void) {
    static _Thread_local unsigned polls __attribute__((tls_model("initial-exec")));
    if (++polls % POLLS_A_CLOCK_READING != 0) return false;
    uint64_t now = oriel_now_ns();
    if (now < server.due_ns) return false;
    server.due_ns = now + SERVE_EVERY_NS;
    oriel_remote_status_serve();
    return false; /* a question is no sign that a wait is about to end */
}

void oriel_remote_status_start(void) {
    runs = true;
    oriel_progress_add(serve_if_due);
}

bool oriel_remote_status_runs(void) { return runs; }

void oriel_remote_status_send(struct oriel_status_exchange *exchange, int pe,
                              struct oriel_status_request request) {
    exchange->request = request;
    exchange->receive = oriel_mpi_receive(&exchange->answer, 1, pe, answer_tag(request));
    exchange->send = oriel_mpi_send(&exchange->request, sizeof request, pe, REQUEST_TAG);
}

enum oriel_pe_state oriel_remote_status_answer(struct oriel_status_exchange *exchange) {
    bool done = oriel_mpi_test(&exchange->send, NULL) && oriel_mpi_test(&exchange->receive, NULL);
    return done ? exchange->answer : ORIEL_PE_UNKNOWN;
}

static bool no_question_open(void *unused) {
    (void)unused;
    if (client.asked_pe < 0) return true;
    client.answers[client.asked_pe] = (uint8_t)oriel_remote_status_answer(&client.exchange);
    if (client.answers[client.asked_pe] != ORIEL_PE_UNKNOWN) client.asked_pe = -1;
    return client.asked_pe < 0;
}

enum oriel_pe_state oriel_remote_state_of(int pe) {
    if (!runs || atomic_flag_test_and_set(&client.busy)) return ORIEL_PE_UNKNOWN;
    if (!client.answers) client.answers = oriel_allocate((size_t)oriel_job.npes, 1);
    bool may_ask = no_question_open(NULL);
    enum oriel_pe_state state = client.answers[pe];
    if (state != ORIEL_PE_EXITED) client.answers[pe] = ORIEL_PE_UNKNOWN; /* others go stale */
    if (state == ORIEL_PE_UNKNOWN && may_ask) {
        oriel_remote_status_send(&client.exchange, pe,
                                 (struct oriel_status_request){.kind = ORIEL_REQUEST_STATE});
        client.asked_pe = pe;
    }
    atomic_flag_clear(&client.busy);
    return state;
}

void oriel_remote_status_drain(const struct oriel_call *call) {
    oriel_wait_for_mpi(call, no_question_open, NULL);
}

void oriel_remote_status_stop(const struct oriel_call *call) {
    runs = false;
    oriel_wait_for_mpi(call, has_answered, NULL);
    free(client.answers);
    client.answers = NULL;
}
