#include "runtime/ending/status_messages.h"

#include "base/buffers.h"
#include "base/clock.h"
#include "base/errors.h"
#include "mpi-backend/messages.h"

#include <stdlib.h>
#include <string.h>

enum { QUESTION_TAG = ORIEL_TAG_STATUS, ANSWER_TAG };

static struct peer {
    struct peer *next;
    bool asking, answering;
    uint64_t asked_ns;
    struct oriel_question question;
    struct oriel_answer incoming, outgoing;
    struct oriel_request question_sent, answer_received, answer_sent;
    struct oriel_exchange last;
} * *by_pe, *peers; /* only those with which this PE has had to do */

static struct oriel_mpi_listener listener;
static atomic_bool half_received;

void oriel_status_messages_start(void) {
    by_pe = (struct peer **)oriel_allocate((size_t)oriel_job.npes, sizeof(struct peer *));
}

static struct peer *peer_of(int pe) {
    if (!by_pe[pe]) {
        by_pe[pe] = oriel_allocate(1, sizeof(struct peer));
        by_pe[pe]->next = peers;
        peers = by_pe[pe];
    }
    return by_pe[pe];
}

static bool is_asking(struct peer *peer) {
    if (peer->asking && oriel_mpi_test(&peer->answer_received, NULL) &&
        oriel_mpi_test(&peer->question_sent, NULL)) {
        peer->last = (struct oriel_exchange){peer->question.request.kind, peer->asked_ns,
                                             oriel_now_ns(), peer->incoming};
        peer->asking = false;
    }
    return peer->asking;
}

static bool is_answering(struct peer *peer) {
    peer->answering = peer->answering && !oriel_mpi_test(&peer->answer_sent, NULL);
    return peer->answering;
}

void oriel_status_ask(int pe, struct oriel_question question) {
    struct peer *peer = peer_of(pe);
    if (is_asking(peer)) return;
    peer->asking = true;
    peer->asked_ns = oriel_now_ns();
    peer->question = question;
    peer->answer_received =
        oriel_mpi_receive(&peer->incoming, sizeof peer->incoming, pe, ANSWER_TAG);
    peer->question_sent = oriel_mpi_send(&peer->question, sizeof question, pe, QUESTION_TAG);
}

const struct oriel_exchange *oriel_status_last_exchange(int pe) {
    struct peer *peer = peer_of(pe);
    is_asking(peer);
    return &peer->last;
}

bool oriel_status_has_question(void) {
    return half_received || oriel_mpi_has_message(QUESTION_TAG);
}

bool oriel_status_receive(int *pe, struct oriel_question *question) {
    struct oriel_arrival arrival;
    char *message = oriel_mpi_listen(&listener, QUESTION_TAG, 0, &arrival);
    half_received = listener.count > 0;
    if (!message) return false;
    *pe = arrival.pe;
    memcpy(question, message, sizeof *question);
    oriel_buffer_give(message);
    return true;
}

void oriel_status_answer(int pe, struct oriel_answer answer) {
    struct peer *peer = peer_of(pe);
    while (is_answering(peer)) continue; /* the PE has received it, or it would not ask again */
    peer->outgoing = answer;
    peer->answer_sent = oriel_mpi_send(&peer->outgoing, sizeof answer, pe, ANSWER_TAG);
    peer->answering = true;
}

bool oriel_status_messages_done(void) {
    for (struct peer *peer = peers; peer; peer = peer->next)
        if (is_asking(peer) || is_answering(peer)) return false;
    return true;
}

void oriel_status_messages_stop(void) {
    oriel_mpi_stop_listening(&listener);
    oriel_buffers_release();
    for (struct peer *next; peers; peers = next) {
        next = peers->next;
        free(peers);
    }
    free((void *)by_pe);
    by_pe = NULL;
}
