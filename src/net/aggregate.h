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
    /* Reading the clock costs more than a record, so in a quick burst most records skip it. */
    _Atomic uint16_t skip_length, records_to_skip;
    atomic_bool in_burst; /* records have come since the last wait */
    /* The channel sets these three. */
    atomic_bool crowded;  /* it scatters, and other PEs often take its core */
    atomic_bool scatters; /* it has used a batch for a whole host since its last quiet */
    atomic_int fan_out;   /* how many of its bins have batches under way */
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

/* Whether this record may join unsent ones without a call to oriel_aggregation_add. Threads may
 * lose each other's counts, which only delays the next look at the clock. */
static inline bool oriel_pace_skips_clock(struct oriel_pace *pace) {
    uint16_t left = atomic_load_explicit(&pace->records_to_skip, memory_order_relaxed);
    if (left > 0) atomic_store_explicit(&pace->records_to_skip, left - 1, memory_order_relaxed);
    return left > 0;
}

/* Whether a record that came now would follow others closely, with no wait between. */
bool oriel_pace_in_burst(const struct oriel_pace *pace, uint64_t now_ns);

/* Notes that the time since the last record went into the library's own work, and was no pause. */
void oriel_pace_resume(struct oriel_pace *pace, uint64_t now_ns);

/* Notes a new record, and says whether to send now. One that `notifies` is likely to be awaited:
 * a signal, a record that follows a fence, or a request that follows a put. */
bool oriel_aggregation_add(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t now_ns,
                           bool notifies);

/* Notes that the caller waits, and so will add no more for now. */
void oriel_aggregation_wait(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t now_ns);

/* Whether the unsent records should leave although nobody waits. */
bool oriel_aggregation_overdue(const struct oriel_pace *pace, const struct oriel_aggregation *a,
                               uint64_t now_ns);

void oriel_aggregation_sent(struct oriel_pace *pace, struct oriel_aggregation *a, uint64_t start_ns,
                            uint64_t end_ns);

#endif
