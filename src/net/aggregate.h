/* Decides when buffered records leave. A lone operation goes at once, and operations that come
 * faster than MPI can send them share a message. Plain logic: the caller gives the time, and
 * serializes the calls on one oriel_aggregation. */
#ifndef ORIEL_NET_AGGREGATE_H
#define ORIEL_NET_AGGREGATE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* How fast one stream's records come, to all PEs together. Times are on the stream's own clock,
 * which stops while the stream sends. Otherwise the time spent sending to other PEs would look like
 * a pause, and each record would leave alone. Starts zeroed. */
struct oriel_pace {
    _Atomic uint64_t sending_ns;   /* the total time spent sending */
    _Atomic uint64_t appended_ns;  /* when the last record came */
    _Atomic uint64_t resumed_ns;   /* when the last pause ended */
    _Atomic uint32_t send_cost_ns; /* what a send takes */
};

/* The recent traffic from one stream to one PE, on the stream's clock. Starts zeroed. */
struct oriel_aggregation {
    uint64_t appended_ns; /* when the last record came */
    uint64_t buffered_ns; /* when the oldest unsent record came; 0 if there is none */
    uint64_t sent_ns;     /* when the last send was */
    uint64_t notified_ns; /* when a flag or a signal was last sent */
    uint8_t prompt_waits; /* how many bursts in a row were at once followed by a wait */
    bool in_burst;        /* records have come since the last wait */
    bool notifying;       /* a flag or a signal is among the unsent records */
};

/* Notes a new record, and says whether to send now. One that `notifies` is likely to be awaited:
 * a signal, a record that follows a fence, or a request that follows a put. */
bool oriel_aggregation_add(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t now_ns,
                           bool notifies);

/* Notes that the caller waits, and so will add no more for now. */
void oriel_aggregation_wait(const struct oriel_pace *pace, struct oriel_aggregation *a,
                            uint64_t now_ns);

/* Whether the unsent records should leave although nobody waits. */
bool oriel_aggregation_overdue(const struct oriel_pace *pace, const struct oriel_aggregation *a,
                               uint64_t now_ns);

void oriel_aggregation_sent(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t start_ns,
                            uint64_t end_ns);

#endif
