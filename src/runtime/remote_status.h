/* Status requests by MPI message, for PEs that share no memory. They bypass the channel, since they
 * must get through when its credits are spent, or a signal has left a batch half written. */
#ifndef ORIEL_RUNTIME_REMOTE_STATUS_H
#define ORIEL_RUNTIME_REMOTE_STATUS_H

#include "base/call.h"
#include "mpi-backend/messages.h"
#include "runtime/pe_status.h"

void oriel_remote_status_start(void);

/* Waits for the answer to this PE's last question. A barrier must follow, and then the stop. */
void oriel_remote_status_drain(const struct oriel_call *call);
void oriel_remote_status_stop(const struct oriel_call *call);
bool oriel_remote_status_runs(void);

/* Answers a request if one has come. Every wait and the progress thread do this too. */
void oriel_remote_status_serve(void);

/* One request and its answer. It must stay in place until the answer has come. */
struct oriel_status_exchange {
    struct oriel_status_request request;
    uint8_t answer;
    struct oriel_request send, receive;
};

void oriel_remote_status_send(struct oriel_status_exchange *exchange, int pe,
                              struct oriel_status_request request);
enum oriel_pe_state oriel_remote_status_answer(struct oriel_status_exchange *exchange);

/* Never waits: it asks, and a later call for the same PE has the answer. */
enum oriel_pe_state oriel_remote_state_of(int pe);

#endif
