#include "base/progress.h"

#include "base/hooks.h"
#include "base/job.h"
#include "base/settings.h"
#include "base/wait.h"
#include "contexts/batch.h"
#include "contexts/inbox.h"
#include "contexts/pulse.h"
#include "mpi-backend/messages.h"
#include "platform/platform.h"
#include "platform/stack_guard.h"

#include <pthread.h>
#include <shmem.h>
#include <signal.h>

enum {
    MAX_POLLERS = 4,
    OPERATIONS_A_POLL = 8,
    ATTENTIVE_POLLS = 8,
    IDLE_TICK_NS = 2700000, /* waking costs up to 40 microseconds in a virtual machine */
    ALERT_TICK_NS = 400000,
    ALERT_TICKS = 3,
    LINGER_NS = 150000,
};

static oriel_poller *_Atomic pollers[MAX_POLLERS];
static atomic_int poller_count;
static bool (*_Atomic runner)(oriel_poller *poller);
static _Thread_local unsigned running_pollers __attribute__((tls_model("initial-exec")));

static pthread_mutex_t thread_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t thread;
static atomic_bool thread_runs;
static atomic_uint callers_polls; /* since the thread's last tick, up to ATTENTIVE_POLLS */

void oriel_progress_add(oriel_poller *poller) { pollers[poller_count++] = poller; }

void oriel_progress_run_through(bool (*run)(oriel_poller *poller)) { runner = run; }

bool oriel_in_poller(void) { return running_pollers; }

void oriel_progress_undisturbed(void (*work)(void *), void *state) {
    unsigned before = running_pollers;
    running_pollers = ~0U;
    work(state);
    running_pollers = before;
}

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
        worked |= runner ? runner(poller) : poller();
        running_pollers &= ~(1U << i);
    }
    return worked;
}

static void count_polls(unsigned count) {
    unsigned polls = atomic_load_explicit(&callers_polls, memory_order_relaxed);
    if (polls < ATTENTIVE_POLLS)
        atomic_store_explicit(&callers_polls, polls + count, memory_order_relaxed);
}

void oriel_progress_note_waiter(void) { count_polls(ATTENTIVE_POLLS); }

void oriel_progress_now_and_then(void) {
    static _Thread_local unsigned operations __attribute__((tls_model("initial-exec")));
    if (++operations % OPERATIONS_A_POLL != 0) return;
    count_polls(1);
    oriel_progress();
}

/* The thread would only fight such a caller for MPI's locks, and for the core. */
static bool callers_attend(void) {
    return atomic_exchange(&callers_polls, 0) >= ATTENTIVE_POLLS || oriel_mpi_in_use();
}

/* MPI does not say whether a poll served anyone, but one that did takes longer. */
struct poll {
    bool worked;
    uint64_t took_ns, end_ns;
};

static struct poll timed_poll(void) {
    uint64_t start = oriel_now_ns();
    bool worked = oriel_progress();
    uint64_t end = oriel_now_ns();
    return (struct poll){worked, end - start, end};
}

static bool stands_out(struct poll poll, uint64_t idle_ns) {
    return !oriel_job.wholly_direct && poll.took_ns > 3 * idle_ns + 6000;
}

/* Requests come in runs: an atomic can take several round trips, and a large put many polls. */
static void linger(void) {
    uint64_t quickest_ns = UINT32_MAX, until = oriel_now_ns() + LINGER_NS;
    while (thread_runs && callers_polls < ATTENTIVE_POLLS && !oriel_mpi_in_use()) {
        struct poll poll = timed_poll();
        if (poll.took_ns < quickest_ns) quickest_ns = poll.took_ns;
        if (poll.worked || stands_out(poll, quickest_ns)) until = poll.end_ns + LINGER_NS;
        if (poll.end_ns > until) return;
    }
}

static void *serve(void *unused) {
    oriel_hooks_adopt_thread(false);
    (void)unused;
    oriel_platform_precise_sleep();
    uint64_t idle_ns = 3000; /* follows the 20th percentile of the polls that come after a sleep */
    for (int alert = 0; thread_runs; oriel_sleep_ns(alert > 0 ? ALERT_TICK_NS : IDLE_TICK_NS)) {
        if (alert > 0) alert--;
        oriel_pulse_if_due();
        if (callers_attend()) continue;
        struct poll poll = timed_poll();
        if (poll.worked || stands_out(poll, idle_ns)) {
            linger();
            alert = ALERT_TICKS;
        }
        idle_ns = poll.took_ns > idle_ns ? idle_ns + idle_ns / 64 + 1 : idle_ns - idle_ns / 16;
    }
    return NULL;
}

static bool start_thread(const pthread_attr_t *attributes) {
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
        if (pthread_create(&thread, attributes, serve, NULL) != 0) thread_runs = false;
        pthread_sigmask(SIG_SETMASK, &old, NULL);
    }
    pthread_mutex_unlock(&thread_mutex);
    return thread_runs;
}

bool oriel_progress_start_thread(void) { return start_thread(NULL); }

/* Under `ulimit -s unlimited` a thread's default stack is only 2 MiB. */
void oriel_progress_start_thread_for_handlers(void) {
    enum { LIBRARY_FRAMES = 1 << 20, ADDRESS_SPACE_SHARE = 16 };
    struct rlimit address_space;
    getrlimit(RLIMIT_AS, &address_space);
    size_t bytes = oriel_main_stack_limit(), most = address_space.rlim_cur / ADDRESS_SPACE_SHARE;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(
        &attributes, oriel_round_up(bytes < most ? bytes : most, LIBRARY_FRAMES) + LIBRARY_FRAMES);
    oriel_progress_stop_thread();
    if (!start_thread(&attributes)) start_thread(NULL);
    pthread_attr_destroy(&attributes);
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
