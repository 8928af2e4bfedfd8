#include "profile/gather.h"

#include "profile/clock.h"
#include "profile/core.h"
#include "profile/output.h"

/* During a global exit: how long to wait for a PE to notice, and then for its work. */
enum { NOTICE_MS = 2000, LATECOMER_MS = 50, WORK_MS = 60000 };

static bool hurried;

static bool pass(enum oriel_direction direction, void *data, size_t bytes, int pe, uint64_t ms) {
    uint64_t deadline = hurried ? clock_ns() + ms * 1000000 : UINT64_MAX;
    return core->profiling_pass(direction, data, bytes, pe, deadline);
}

/* PE 0 says that it takes part, then that it is this PE's turn, and at last that it is done. */
static bool pass_token(enum oriel_direction direction, int pe, uint64_t ms) {
    static char token;
    return pass(direction, &token, sizeof token, pe, ms);
}

static bool pass_body(enum oriel_direction direction, struct record *record, int pe) {
    size_t peer_bytes = (size_t)core->job->npes * sizeof *record->peers;
    size_t event_bytes = record->head.events * sizeof *record->events;
    return pass(direction, record->peers, peer_bytes, pe, WORK_MS) &&
           pass(direction, record->events, event_bytes, pe, WORK_MS);
}

static bool hand_in(struct record *mine) {
    return pass_token(ORIEL_GET, 0, NOTICE_MS) && pass_token(ORIEL_GET, 0, WORK_MS) &&
           pass(ORIEL_PUT, &mine->head, sizeof mine->head, 0, WORK_MS) &&
           pass_body(ORIEL_PUT, mine, 0) && pass_token(ORIEL_GET, 0, WORK_MS);
}

/* NULL if the PE did not answer. */
static struct record *take_in(int pe, uint64_t ms) {
    struct record *record = core->allocate(1, sizeof *record);
    if (pass_token(ORIEL_PUT, pe, ms) &&
        pass(ORIEL_GET, &record->head, sizeof record->head, pe, ms)) {
        record->peers = core->allocate((size_t)core->job->npes, sizeof *record->peers);
        record->events = core->allocate(record->head.events, sizeof *record->events);
        if (pass_body(ORIEL_GET, record, pe)) return record;
    }
    record_free(record);
    return NULL;
}

/* One record at a time, so PE 0's memory does not grow with the job. */
static void collect(struct run *run, const struct record *mine) {
    for (int pe = 1; pe < run->npes; pe++) pass_token(ORIEL_PUT, pe, LATECOMER_MS);
    output_begin(run);
    output_add(run, mine);
    uint64_t patience = NOTICE_MS;
    for (int pe = 1; pe < run->npes; pe++) {
        struct record *record = take_in(pe, patience);
        if (!record) {
            patience = LATECOMER_MS;
            continue;
        }
        output_add(run, record);
        record_free(record);
    }
    output_end(run);
    for (int pe = 1; pe < run->npes; pe++) pass_token(ORIEL_PUT, pe, LATECOMER_MS);
}

bool gather_and_write(struct run *run, struct record *mine, bool exiting) {
    hurried = exiting;
    if (core->job->pe != 0) return hand_in(mine);
    collect(run, mine);
    return true;
}

void write_alone(struct run *run, const struct record *mine) {
    output_begin(run);
    output_add(run, mine);
    output_end(run);
}
