#include "runtime/profiling.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/settings.h"
#include "base/wait.h"
#include "collectives/select.h"
#include "core/team.h"
#include "net/channel.h"
#include "platform/preload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int restart_error;

/* The profiler's shmem_* must be found before this library's, and only the loader can arrange
 * that. So unless oshrun has preloaded it, the program starts again before it has done anything. */
__attribute__((constructor(101))) static void load_profiler(void) {
    oriel_settings_read();
    if (!oriel_settings.profile.given || !oriel_platform_loaded_with_program()) return;
    if (oriel_platform_end_preload(ORIEL_PROFILER)) return;
    oriel_platform_restart_with(ORIEL_PROFILER);
    restart_error = errno;
}

void oriel_profiling_require(struct oriel_site site) {
    if (!oriel_settings.profile.given) return;
    /* An interpreter loads this library late. Until now it may have been a script's shell. */
    oriel_platform_end_preload(ORIEL_PROFILER);
    if (oriel_hook_is_attached(ORIEL_HOOK_PROFILE)) return;
    if (restart_error)
        oriel_fail(site, "ORIEL_PROFILE is set, but %s cannot be loaded from beside liboriel: %s",
                   ORIEL_PROFILER, strerror(restart_error));
    oriel_fail(site, "ORIEL_PROFILE is set, but the profiler is not loaded. A program that loads "
                     "liboriel late, as Python does, needs `oshrun --profile DIR`; one that is "
                     "linked with the static liboriel must be linked with the shared one");
}

uint64_t oriel_profiling_origin(const struct oriel_call *call, uint64_t (*clock)(void)) {
    oriel_group_sync(call, oriel_world_group());
    uint64_t reading = clock();
    oriel_group_agree(call, oriel_host_group(), ORIEL_OP_MIN, &reading, 1);
    return reading;
}

/* Results travel on a channel of their own, which works in a job that otherwise leaves MPI idle.
 * One thread at a time uses it, and what has come waits here until the profiler asks for it. */
static struct piece {
    struct piece *next;
    int pe;
    size_t bytes;
    char data[];
} * received;

static void keep_piece(const struct oriel_record *record, struct oriel_reply *reply) {
    struct piece *piece = oriel_allocate(1, sizeof *piece + record->data_bytes), **end = &received;
    piece->pe = reply->pe;
    piece->bytes = record->data_bytes;
    memcpy(piece->data, record + 1, piece->bytes);
    while (*end) end = &(*end)->next;
    *end = piece;
}

static struct oriel_channel channel = {
    .inbox = {.tag = ORIEL_TAG_PROFILE, .kinds = {{.apply = keep_piece}}},
    .credits = 8,
    .budget = SIZE_MAX};
static struct oriel_stream stream;
static bool channel_runs;

struct transfer {
    enum oriel_direction direction;
    char *data;
    size_t left;
    int pe;
    uint64_t deadline_ns;
};

/* Both return the bytes that they moved. */
static size_t send_piece(const struct transfer *t) {
    size_t bytes = t->left < ORIEL_MAX_RECORD_DATA ? t->left : ORIEL_MAX_RECORD_DATA;
    struct oriel_outgoing piece = {.record.data_bytes = (uint32_t)bytes,
                                   .pe = t->pe,
                                   .urgency = ORIEL_SEND_NOW,
                                   .data = t->data};
    return oriel_channel_try_append(&channel, &stream, &piece) ? bytes : 0;
}

static size_t take_piece(const struct transfer *t) {
    struct piece **link = &received;
    while (*link && (*link)->pe != t->pe) link = &(*link)->next;
    struct piece *piece = *link;
    if (!piece) return 0;
    size_t bytes = piece->bytes;
    memcpy(t->data, piece->data, bytes);
    *link = piece->next;
    free(piece);
    return bytes;
}

static bool transfer_is_over(void *state) {
    struct transfer *t = state;
    oriel_channel_poll(&channel, true);
    for (size_t moved = 1; t->left > 0 && moved > 0; t->data += moved, t->left -= moved)
        moved = t->direction == ORIEL_PUT ? send_piece(t) : take_piece(t);
    return t->left == 0 || oriel_now_ns() > t->deadline_ns;
}

static void await_transfer(void *transfer) {
    struct oriel_call call = {ORIEL_CALL_INIT, .site = {.routine = "ORIEL_PROFILE"}};
    oriel_wait_for_mpi(&call, transfer_is_over, transfer);
}

bool oriel_profiling_pass(enum oriel_direction direction, void *data, size_t bytes, int pe,
                          uint64_t deadline_ns) {
    if (!channel_runs) oriel_channel_start(&channel);
    channel_runs = true;
    struct transfer transfer = {direction, data, bytes, pe, deadline_ns};
    oriel_progress_undisturbed(await_transfer, &transfer);
    return transfer.left == 0;
}

void oriel_profiling_stop(const struct oriel_call *call) {
    if (!channel_runs) return;
    oriel_channel_quiet(call, &channel, &stream, ORIEL_ANY_PE);
    oriel_channel_stop(call, &channel);
    oriel_stream_release(&stream);
    channel_runs = false;
}
