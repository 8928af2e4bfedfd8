#include "tools/profile/record/timeline.h"

#include "tools/profile/record/clock.h"

uint64_t origin_ticks;

static void make_room(struct timeline *timeline, uint64_t until) {
    uint64_t *slices = timeline->slices;
    for (; until >> timeline->shift >= TIME_SLICES; timeline->shift++)
        for (size_t i = 0; i < TIME_SLICES; i++)
            slices[i] = i < TIME_SLICES / 2 ? slices[2 * i] + slices[2 * i + 1] : 0;
}

void timeline_add(struct timeline *timeline, uint64_t begin, uint64_t end) {
    uint64_t from = ticks_between(origin_ticks, begin), until = ticks_between(origin_ticks, end);
    make_room(timeline, until);
    while (from < until) {
        uint64_t slice = from >> timeline->shift, slice_end = (slice + 1) << timeline->shift;
        uint64_t to = slice_end < until ? slice_end : until;
        timeline->slices[slice] += to - from;
        from = to;
    }
}

uint64_t timeline_export(struct timeline timeline, const struct time_scale *scale,
                         uint64_t *slices) {
    make_room(&timeline, ticks_between(origin_ticks, scale->end_ticks));
    for (int i = 0; i < TIME_SLICES; i++) slices[i] = scaled(scale, timeline.slices[i]);
    return scaled(scale, UINT64_C(1) << timeline.shift);
}
