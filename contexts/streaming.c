#include "contexts/streaming.h"

#include "base/limits.h"

enum { TIMED = 8, UNTIMED = ORIEL_OPERATIONS_TO_STREAM - TIMED };
enum { SHORT_GAP_NS = 1000, DOUBT_A_GAP = 2, MOST_DOUBT = 8 };

static void store(atomic_uint *counter, unsigned value) {
    atomic_store_explicit(counter, value, memory_order_relaxed);
}

/* A stream survives a short pause now and then, such as an interrupt, but not every other time. */
static void check_stream(struct oriel_streaming *s, const struct oriel_pace *pace, uint64_t now) {
    unsigned doubt = s->doubt;
    doubt = oriel_pace_in_burst(pace, now) ? doubt - (doubt > 0) : doubt + DOUBT_A_GAP;
    store(&s->doubt, doubt);
    if (doubt >= MOST_DOUBT || !oriel_is_streaming(s)) oriel_streaming_reset(s);
}

/* Only operations that follow many others read the clock. They are a stream if the program spends
 * less time between them than in them. */
uint64_t oriel_streaming_before(struct oriel_streaming *s, const struct oriel_pace *pace) {
    unsigned count = s->operations + 1, untimed = (unsigned)oriel_limit(UNTIMED, 1);
    store(&s->operations, count);
    if (count < untimed && !s->on) return 0;
    uint64_t now = oriel_now_ns(), gap_ns = now - s->ended_ns;
    if (s->on) {
        check_stream(s, pace, now);
    } else if (count > untimed && gap_ns > SHORT_GAP_NS && gap_ns > s->took_ns) {
        store(&s->operations, 0);
    } else if (count >= untimed + oriel_limit(TIMED, 1)) {
        store(&s->doubt, 0);
        s->on = true;
    }
    return now;
}

void oriel_streaming_after(struct oriel_streaming *s, uint64_t began_ns) {
    if (!began_ns) return;
    uint64_t now = oriel_now_ns();
    atomic_store_explicit(&s->ended_ns, now, memory_order_relaxed);
    atomic_store_explicit(&s->took_ns, now - began_ns, memory_order_relaxed);
}
