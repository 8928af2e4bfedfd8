#include "tools/profile/report/gather.h"

#include "tools/profile/profile.h"
#include "tools/profile/record/clock.h"
#include "tools/profile/report/output.h"
#include "tools/profile/report/transfer.h"

/* During a global exit: how long to wait for a PE to notice, and then for its work. */
enum { NOTICE_MS = 2000, LATE_PE_MS = 50, WORK_MS = 60000 };

static bool has_deadline;

static bool pass(enum oriel_direction direction, void *data, size_t bytes, int pe, uint64_t ms) {
    uint64_t deadline = has_deadline ? clock_ns() + ms * 1000000 : UINT64_MAX;
    return transfer(direction, data, bytes, pe, deadline);
}

/* PE 0 says that it takes part, then that it is this PE's turn, and at last that it is done. */
static bool pass_token(enum oriel_direction direction, int pe, uint64_t ms) {
    static char token;
    return pass(direction, &token, sizeof token, pe, ms);
}

static size_t peer_counts(const struct pe_profile_head *head) {
    return (size_t)head->region_count * (size_t)oriel_runtime.job->npes;
}

static bool pass_body(enum oriel_direction direction, struct pe_profile *profile, int pe) {
    size_t peer_bytes = peer_counts(&profile->head) * sizeof *profile->peers;
    size_t site_bytes = profile->head.sites * sizeof *profile->sites;
    size_t event_bytes = profile->head.events * sizeof *profile->events;
    size_t detail_bytes = (size_t)profile->head.region_count * sizeof *profile->details;
    return pass(direction, profile->details, detail_bytes, pe, WORK_MS) &&
           pass(direction, profile->peers, peer_bytes, pe, WORK_MS) &&
           pass(direction, profile->sites, site_bytes, pe, WORK_MS) &&
           pass(direction, profile->modules, profile->head.module_bytes, pe, WORK_MS) &&
           pass(direction, profile->events, event_bytes, pe, WORK_MS);
}

static bool send_profile(struct pe_profile *mine) {
    return pass_token(ORIEL_GET, 0, NOTICE_MS) && pass_token(ORIEL_GET, 0, WORK_MS) &&
           pass(ORIEL_PUT, &mine->head, sizeof mine->head, 0, WORK_MS) &&
           pass_body(ORIEL_PUT, mine, 0) && pass_token(ORIEL_GET, 0, WORK_MS);
}

/* NULL if the PE did not answer. */
static struct pe_profile *receive_profile(int pe, uint64_t ms) {
    struct pe_profile *profile = oriel_allocate(1, sizeof *profile);
    if (pass_token(ORIEL_PUT, pe, ms) &&
        pass(ORIEL_GET, &profile->head, sizeof profile->head, pe, ms)) {
        profile->details =
            oriel_allocate((size_t)profile->head.region_count, sizeof *profile->details);
        profile->peers = oriel_allocate(peer_counts(&profile->head), sizeof *profile->peers);
        profile->sites = oriel_allocate(profile->head.sites, sizeof *profile->sites);
        profile->modules = oriel_allocate(profile->head.module_bytes, 1);
        profile->events = oriel_allocate(profile->head.events, sizeof *profile->events);
        if (pass_body(ORIEL_GET, profile, pe)) return profile;
    }
    pe_profile_free(profile);
    return NULL;
}

/* One profile at a time, so PE 0's memory does not grow with the job. */
static void collect(struct run *run, const struct pe_profile *mine) {
    for (int pe = 1; pe < run->npes; pe++) pass_token(ORIEL_PUT, pe, LATE_PE_MS);
    output_begin(run);
    output_add(run, mine);
    uint64_t timeout_ms = NOTICE_MS;
    for (int pe = 1; pe < run->npes; pe++) {
        struct pe_profile *profile = receive_profile(pe, timeout_ms);
        if (!profile) {
            timeout_ms = LATE_PE_MS;
            continue;
        }
        output_add(run, profile);
        pe_profile_free(profile);
    }
    output_end(run);
    for (int pe = 1; pe < run->npes; pe++) pass_token(ORIEL_PUT, pe, LATE_PE_MS);
}

bool gather_and_write(struct run *run, struct pe_profile *mine, bool exiting) {
    has_deadline = exiting;
    if (oriel_runtime.job->pe != 0) return send_profile(mine);
    collect(run, mine);
    return true;
}

void write_alone(struct run *run, const struct pe_profile *mine) {
    output_begin(run);
    output_add(run, mine);
    output_end(run);
}
