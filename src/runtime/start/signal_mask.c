#include "runtime/start/signal_mask.h"

#include "base/helper_thread.h"
#include "base/program_threads.h"
#include "mpi-backend/runtime.h"
#include "platform/process_exit.h"

#include <stdlib.h>

static void *take_signals(void *state) {
    struct oriel_saved_mask *saved = state;
    while (!saved->done) oriel_platform_sleep_on(&saved->done, false, 0);
    return NULL;
}

void oriel_mask_signals_for_start(struct oriel_saved_mask *saved) {
    saved->done = false;
    saved->changed = pthread_create(&saved->substitute, NULL, take_signals, saved) == 0;
    if (!saved->changed) return;
    static bool is_first = true;
    saved->mpi_is_older = is_first && oriel_mpi_running();
    is_first = false;
    saved->older_threads = oriel_inspect_threads(&saved->older_count);
    oriel_block_outside_signals(&saved->mask);
}

void oriel_restore_signal_mask(struct oriel_saved_mask *saved) {
    if (!saved->changed) return;
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
    saved->done = true;
    oriel_platform_wake(&saved->done);
    pthread_join(saved->substitute, NULL);
    oriel_adopt_new_threads(saved->older_threads, saved->older_count, saved->mpi_is_older);
    free(saved->older_threads);
}
