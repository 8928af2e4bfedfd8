/* Status requests and exit notices for PEs that share no memory. They have a channel of their own,
 * since they must get through when the operations channel is out of credits, or a signal has
 * interrupted it. */
#ifndef ORIEL_RUNTIME_ENDING_REMOTE_STATUS_H
#define ORIEL_RUNTIME_ENDING_REMOTE_STATUS_H

#include "base/call.h"
#include "runtime/ending/pe_status.h"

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
    int pe;
    bool sent;
    _Atomic uint8_t answer;
};

void oriel_remote_status_send(struct oriel_status_exchange *exchange, int pe,
                              struct oriel_status_request request);
enum oriel_pe_state oriel_remote_status_answer(struct oriel_status_exchange *exchange);

/* Never waits: it asks, and a later call for the same PE has the answer. */
enum oriel_pe_state oriel_remote_state_of(int pe);

#endif
