/* Decides when buffered records leave. A lone operation goes at once, and operations that come
 * faster than MPI can send them share a message. Plain logic: the caller gives the time, and
 * serializes the calls on one oriel_aggregation. */
#ifndef ORIEL_NET_AGGREGATE_H
#define ORIEL_NET_AGGREGATE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* How fast one stream's records come, to all PEs together. Its clock stops during its sends, or
 * else those to other PEs would make each record look lone. Starts zeroed. */
struct oriel_pace {
    _Atomic uint64_t sending_ns;   /* how far the stream's clock is behind */
    _Atomic uint64_t appended_ns;  /* when the last record came */
    _Atomic uint64_t resumed_ns;   /* when the last pause ended */
    _Atomic uint32_t send_cost_ns; /* what a send takes */
};

/* The recent traffic from one stream to one PE, on the stream's clock. Starts zeroed. */
struct oriel_aggregation {
    uint64_t appended_ns; /* when the last record came */
    uint64_t buffered_ns; /* when the oldest unsent record came; 0 if there is none */
    uint64_t sent_ns;     /* when the last send was */
    uint64_t notified_ns; /* the same for the last send of a flag or a signal */
    uint8_t prompt_waits; /* the bursts in a row that the caller followed with a wait at once */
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
