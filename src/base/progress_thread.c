#include "base/progress_thread.h"

#include "base/clock.h"
#include "base/helper_thread.h"
#include "base/job.h"
#include "base/program_threads.h"
#include "base/progress.h"
#include "base/settings.h"
#include "platform/platform.h"
#include "platform/stack_guard.h"

#include <pthread.h>
#include <shmem.h>

enum { PATIENCE_NS = 2000000 };

static pthread_mutex_t thread_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_t thread;
static atomic_bool thread_runs;

/* Whether to leave polling to the program's threads, which this thread would only fight for MPI's
 * locks and for the core. A thread that is inside MPI is asked to poll when it comes out. If none
 * has done so after PATIENCE_NS, the call is a long one, and this thread polls beside it. */
static bool callers_will_poll(bool new_tick) {
    static uint64_t requested_ns; /* 0 unless some thread has been inside MPI at every look since */
    bool attended = oriel_progress_attended(new_tick);
    if (attended || !oriel_progress_network_in_use()) {
        requested_ns = 0;
        return attended;
    }
    uint64_t now = oriel_now_ns();
    if (!requested_ns || !oriel_progress_poll_requested()) {
        requested_ns = now;
        oriel_progress_request_poll();
    }
    return now - requested_ns < PATIENCE_NS;
}

struct poll {
    enum oriel_work work;
    bool guessed; /* `work` was inferred from how long the poll took */
    uint64_t took_ns, end_ns;
};

/* MPI does not say whether a poll served anyone, but one that did takes longer than `idle_ns`. */
static struct poll timed_poll(uint64_t idle_ns) {
    uint64_t start = oriel_now_ns();
    enum oriel_work work = oriel_progress_poll(false);
    /* A probe may take a message in from the network, and only the next one report it. */
    if (work == ORIEL_IDLE) work = oriel_progress_poll(false);
    uint64_t end = oriel_now_ns();
    bool guessed = work == ORIEL_IDLE && oriel_job.polls_mpi && end - start > 3 * idle_ns + 6000;
    return (struct poll){guessed ? ORIEL_ANSWERED : work, guessed, end - start, end};
}

/* Keeps polling for a while after a request, since more usually follow: an atomic can take several
 * round trips, and a large put many polls. After data that needs no answer it stops at once, since
 * the program may want this core to read that data. Returns whether there was traffic. One or two
 * slow polls do not prove that, because cold caches and interrupts slow a poll too. */
static bool serve_run(struct poll poll) {
    uint64_t quickest_ns = UINT32_MAX, until = 0;
    bool traffic = false;
    for (unsigned busy_polls = 0; thread_runs && !callers_will_poll(false);) {
        if (poll.work != ORIEL_IDLE) {
            traffic |= !poll.guessed || ++busy_polls > 2;
            uint64_t linger_ns = traffic ? ORIEL_PROGRESS_LINGER_NS : ORIEL_PROGRESS_LINGER_NS / 3;
            until = poll.work == ORIEL_ANSWERED ? poll.end_ns + linger_ns : 0;
        }
        if (poll.work == ORIEL_IDLE && poll.end_ns > until) break;
        poll = timed_poll(quickest_ns);
        if (poll.took_ns < quickest_ns) quickest_ns = poll.took_ns;
    }
    return traffic;
}

static uint64_t sleep_after(uint64_t silence_ns) {
    return oriel_progress_sleep_ns(silence_ns,
                                   oriel_crowded_sleep_ns(ORIEL_PROGRESS_LONGEST_SLEEP_NS));
}

static void *serve(void *unused) {
    (void)unused;
    oriel_adopt_thread(false);
    oriel_platform_precise_sleep();
    uint64_t idle_ns = 3000; /* follows the 20th percentile of the polls that come after a sleep */
    for (uint64_t worked_ns = 0; thread_runs;
         oriel_sleep_ns(sleep_after(oriel_now_ns() - worked_ns))) {
        if (oriel_progress_tick()) worked_ns = oriel_now_ns();
        if (callers_will_poll(true)) continue;
        struct poll poll = timed_poll(idle_ns);
        if (poll.work != ORIEL_IDLE && serve_run(poll)) worked_ns = oriel_now_ns();
        idle_ns = poll.took_ns > idle_ns ? idle_ns + idle_ns / 64 + 1 : idle_ns - idle_ns / 16;
    }
    return NULL;
}

static bool start_thread(const pthread_attr_t *attributes) {
    if (oriel_settings.progress.value == ORIEL_OFF ||
        (oriel_job.polls_mpi && oriel_job.mpi_thread_level < SHMEM_THREAD_MULTIPLE))
        return false;
    pthread_mutex_lock(&thread_mutex);
    if (!thread_runs) {
        thread_runs = true;
        if (!oriel_start_helper_thread(&thread, attributes, serve)) thread_runs = false;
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
