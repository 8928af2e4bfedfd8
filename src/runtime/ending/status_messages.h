/* Questions about the end of the job, and their answers, between PEs that share no memory. They are
 * plain MPI messages and not records of a channel: a PE that never answers must not use up credits
 * or buffers that the others need.
 *
 * A PE has at most one question open to each other PE. One thread at a time may call these, and
 * none of them waits. */
#ifndef ORIEL_RUNTIME_ENDING_STATUS_MESSAGES_H
#define ORIEL_RUNTIME_ENDING_STATUS_MESSAGES_H

#include "runtime/ending/summary.h"

struct oriel_question {
    struct oriel_status_request request;
    int32_t from_host; /* the neighbour in the tree to which the request need not be passed on */
};

struct oriel_answer {
    struct oriel_summary summary;  /* of the host, and of all that lie behind it */
    struct oriel_pe_report report; /* of the PE that answers */
};

/* The last question to one PE that has been answered. */
struct oriel_exchange {
    enum oriel_request_kind kind;
    uint64_t asked_ns, answered_ns; /* 0 if there has been none */
    struct oriel_answer answer;
};

void oriel_status_messages_start(void);

/* Does nothing while an earlier question to that PE is open. */
void oriel_status_ask(int pe, struct oriel_question question);
const struct oriel_exchange *oriel_status_last_exchange(int pe);

/* Whether it is worth calling the next function. Several threads may call this one at once. */
bool oriel_status_has_question(void);

/* Takes a question if one has come. The caller must answer it. */
bool oriel_status_receive(int *pe, struct oriel_question *question);
void oriel_status_answer(int pe, struct oriel_answer answer);

/* Whether all questions have been answered, and MPI is done with all answers. */
bool oriel_status_messages_done(void);
void oriel_status_messages_stop(void);

#endif
