#include "core/progress.h"

#include "contexts/batch.h"
#include "contexts/inbox.h"
#include "core/job.h"
#include "core/settings.h"
#include "core/wait.h"
#include "platform/platform.h"

#include <pthread.h>
#include <shmem.h>
#include <signal.h>

enum {
    MAX_POLLERS = 4,
    IDLE_SLEEP_NS = 500000,
    BUSY_SLEEP_NS = 20000,
    BUSY_FOR_NS = 2000000,
};

static oriel_poller *_Atomic pollers[MAX_POLLERS];
static atomic_int poller_count;
static _Thread_local unsigned running_pollers __attribute__((tls_model("initial-exec")));

static pthread_mutex_t thread_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t thread;
static atomic_bool thread_runs;
static _Atomic uint64_t busy_until_ns;

void oriel_progress_add(oriel_poller *poller) { pollers[poller_count++] = poller; }

bool oriel_in_poller(void) { return running_pollers; }

bool oriel_progress(void) {
    bool worked = false;
    if (!oriel_job.wholly_direct) {
        worked = oriel_batch_poll();
        worked |= oriel_inbox_poll();
    }
    for (int i = 0; i < poller_count; i++) {
        oriel_poller *poller = pollers[i];
        if (!poller || running_pollers & 1U << i) continue;
        running_pollers |= 1U << i;
        worked |= poller();
        running_pollers &= ~(1U << i);
    }
    return worked;
}

bool oriel_progress_busy(void) { return oriel_now_ns() < busy_until_ns; }

/* MPI does not say whether a poll served anyone, but one that did takes longer than one that found
 * nothing. More requests are then likely: an atomic can take several round trips. */
static void *serve(void *unused) {
    (void)unused;
    oriel_platform_precise_sleep();
    uint64_t usual_ns = 1000;
    while (thread_runs) {
        uint64_t start = oriel_now_ns();
        bool worked = oriel_progress();
        uint64_t end = oriel_now_ns(), took = end - start;
        if (worked || (!oriel_job.wholly_direct && took > 2 * usual_ns + 2000))
            busy_until_ns = end + BUSY_FOR_NS;
        else
            usual_ns = (7 * usual_ns + took) / 8;
        if (!worked) oriel_sleep_ns(end < busy_until_ns ? BUSY_SLEEP_NS : IDLE_SLEEP_NS);
    }
    return NULL;
}

bool oriel_progress_start_thread(void) {
    if (oriel_settings.progress.value == ORIEL_OFF ||
        (!oriel_job.wholly_direct && oriel_job.mpi_thread_level < SHMEM_THREAD_MULTIPLE))
        return false;
    pthread_mutex_lock(&thread_mutex);
    if (!thread_runs) {
        /* Signals sent to the process are for the program's own threads. */
        sigset_t outside, old;
        sigfillset(&outside);
        const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGURG};
        for (size_t i = 0; i < sizeof own / sizeof *own; i++) sigdelset(&outside, own[i]);
        pthread_sigmask(SIG_BLOCK, &outside, &old);
        thread_runs = true;
        if (pthread_create(&thread, NULL, serve, NULL) != 0) thread_runs = false;
        pthread_sigmask(SIG_SETMASK, &old, NULL);
    }
    pthread_mutex_unlock(&thread_mutex);
    return thread_runs;
}

bool oriel_progress_thread_runs(void) { return thread_runs; }

void oriel_progress_stop_thread(void) {
    if (atomic_exchange(&thread_runs, false)) pthread_join(thread, NULL);
}

void oriel_progress_stop(void) {
    oriel_progress_stop_thread();
    poller_count = 0;
    for (int i = 0; i < MAX_POLLERS; i++) pollers[i] = NULL;
}
