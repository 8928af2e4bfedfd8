#include "tools/profile/record/timeline.h"

#include "tools/profile/record/clock.h"

/* In a shorter stretch, a slice would have too few nanoseconds to be given as an integer. */
enum { SHORTEST_TICKS = 64 * TIME_SLICES };

uint64_t origin_ticks;
uint64_t (*simulated_clock)(void);

static void make_room(struct timeline *timeline, uint64_t until) {
    uint64_t *slices = timeline->slices;
    for (; until >> timeline->shift >= TIME_SLICES; timeline->shift++)
        for (size_t i = 0; i < TIME_SLICES; i++)
            slices[i] = i < TIME_SLICES / 2 ? slices[2 * i] + slices[2 * i + 1] : 0;
}

void timeline_add(struct timeline *timeline, uint64_t begin, uint64_t end) {
    uint64_t from = ticks_between(timeline->origin, begin),
             until = ticks_between(timeline->origin, end);
    make_room(timeline, until);
    while (from < until) {
        uint64_t slice = from >> timeline->shift, slice_end = (slice + 1) << timeline->shift;
        uint64_t to = slice_end < until ? slice_end : until;
        timeline->slices[slice] += to - from;
        from = to;
    }
}

uint64_t timeline_export(struct timeline timeline, uint64_t end, const struct time_scale *scale,
                         uint64_t *slices) {
    uint64_t length = ticks_between(timeline.origin, end);
    if (length < SHORTEST_TICKS) length = SHORTEST_TICKS;
    unsigned shift = 0;
    while (length >> shift >= TIME_SLICES) shift++;
    make_room(&timeline, length);
    /* A call that outlasts its region may have made the slices longer than the end asks for. */
    unsigned excess = timeline.shift - shift;
    for (uint64_t i = 0; i < TIME_SLICES; i++)
        slices[i] = scaled(scale, timeline.slices[i >> excess] >> excess);
    return scaled(scale, UINT64_C(1) << shift);
}
