#include "tools/check/races/mpi_sync.h"

#include "base/errors.h"
#include "core/team.h"
#include "mpi-backend/check/watch.h"
#include "tools/check/races/actors.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

/* A clock travels as its times, and then a word for each kind of unseen synchronization. */
enum { UNSEEN_KINDS = 2 };

static size_t clock_length(void) { return (size_t)oriel_slot_count() * oriel_runtime.job->npes; }

static void publish(uint64_t *words) {
    struct oriel_clock *clock = oriel_allocate(1, oriel_clock_capacity());
    oriel_actor_publish(clock, clock_length());
    memcpy(words, clock->times, clock_length() * sizeof *words);
    for (int i = 0; i < UNSEEN_KINDS; i++) words[clock_length() + i] = clock->unseen & 1U << i;
    free(clock);
}

static void join(const uint64_t *words) {
    struct oriel_clock *clock = oriel_allocate(1, oriel_clock_capacity());
    memcpy(clock->times, words, clock_length() * sizeof *words);
    for (size_t i = 0; i < clock_length(); i++)
        if (words[i]) clock->length = i + 1;
    for (int i = 0; i < UNSEEN_KINDS; i++) clock->unseen |= words[clock_length() + i];
    oriel_actor_join(clock);
    free(clock);
}

void oriel_mpi_sync_start(const struct oriel_call *call) {
    static struct oriel_mpi_watcher watcher = {.publish = publish,
                                               .join = join,
                                               .will_send = oriel_actor_send,
                                               .received = oriel_actor_receive};
    watcher.words = clock_length() + UNSEEN_KINDS;
    if (oriel_tool_all_agree(call, oriel_mpi_can_watch())) {
        oriel_mpi_watch(&watcher);
        return;
    }
    oriel_unchecked("races with complete operations: the program calls MPI routines whose order "
                    "the checker does not follow",
                    NULL);
    oriel_host_flags->unseen |= ORIEL_UNSEEN_SYNC;
}

void oriel_mpi_sync_stop(void) { oriel_mpi_watch(NULL); }
