#include "collectives/pacing.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/limits.h"

#include <pthread.h>

/* A message costs one credit, and one more for each full BYTES_A_CREDIT. */
enum { CREDITS = 256, BYTES_A_CREDIT = 8 << 10 };

/* By PE: the credits used since the last wait for it. This lasts as long as the process. */
static _Atomic uint16_t *used;

static void allocate(void) { used = oriel_allocate((size_t)oriel_job.npes, sizeof *used); }

bool oriel_pacing_must_wait(int pe, size_t bytes) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, allocate);
    /* Threads may lose each other's counts, which only makes the wait come a little later. */
    size_t credits =
        atomic_load_explicit(&used[pe], memory_order_relaxed) + 1 + bytes / BYTES_A_CREDIT;
    bool waits = credits >= oriel_limit(CREDITS, 3);
    atomic_store_explicit(&used[pe], waits ? 0 : (uint16_t)credits, memory_order_relaxed);
    return waits;
}
