/* Finds out whether this PE is stuck, and keeps its posting true. */
#include "check/deadlock/deadlock.h"

#include "base/errors.h"
#include "base/job.h"
#include "check/deadlock/postings.h"
#include "collectives/host_memory.h"
#include "core/team.h"
#include "platform/inspect.h"

#include <stdlib.h>
#include <sys/mman.h>

#define LONG_WAIT_NS UINT64_C(100000000)
#define SURVEY_EVERY_NS UINT64_C(50000000)
#define DESCRIBE_AFTER_NS UINT64_C(500000000)
/* A longer silence means that the process was stopped, as by a debugger. */
#define LONGEST_GAP_NS UINT64_C(2000000000)

enum { MOST_WAITERS = 1024, MOST_LIBRARY_THREADS = 4096 };

struct waiter {
    const struct oriel_wait *wait;
    long thread;
    uint64_t polled_ns;
};

static struct board {
    atomic_bool locked;
    struct oriel_posting postings[];
} * board;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct waiter waiters[MOST_WAITERS];
static atomic_size_t waiter_count;
static uint64_t surveyed_ns, stuck_since_ns, parked_wakings;
static bool posted;

static struct oriel_thread *threads_before;
static size_t count_before;
static struct {
    long id;
    bool runs_tasks;
} library_threads[MOST_LIBRARY_THREADS];
static size_t library_thread_count;

static size_t board_bytes(void) { return sizeof *board + oriel_job.npes * sizeof *board->postings; }

static void lock_board(void) {
    while (atomic_exchange(&board->locked, true)) oriel_sleep_ns(100000);
}

/* A worker may be running a task, unless the task library says that all are blocked. */
static bool is_harmless(long thread, bool tasks_blocked) {
    for (size_t i = 0; i < library_thread_count; i++)
        if (library_threads[i].id == thread) return tasks_blocked || !library_threads[i].runs_tasks;
    return false;
}

static void adopt(long thread, bool runs_tasks) {
    pthread_mutex_lock(&mutex);
    size_t at = 0;
    while (at < library_thread_count && library_threads[at].id != thread) at++;
    if (at < MOST_LIBRARY_THREADS) {
        library_threads[at].id = thread;
        library_threads[at].runs_tasks |= runs_tasks;
        if (at == library_thread_count) library_thread_count++;
    }
    pthread_mutex_unlock(&mutex);
}

void oriel_deadlock_adopt_thread(bool runs_tasks) { adopt(oriel_inspect_thread_id(), runs_tasks); }

void oriel_deadlock_prepare(void) {
    free(threads_before);
    threads_before = oriel_inspect_threads(&count_before);
}

bool oriel_deadlock_start(const struct oriel_call *call, bool program_uses_mpi) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    for (size_t i = 0; i < count; i++) {
        bool is_new = true;
        for (size_t old = 0; old < count_before; old++)
            is_new &= threads_before[old].id != threads[i].id;
        bool serves_mpi = program_uses_mpi && threads[i].state == ORIEL_THREAD_POLLING;
        if (is_new || serves_mpi) adopt(threads[i].id, false);
    }
    free(threads);
    board = oriel_host_memory(call, oriel_host_group(), board_bytes());
    return board && (count || oriel_job.thread_level == SHMEM_THREAD_SINGLE);
}

void oriel_deadlock_stop(void) {
    if (board) munmap(board, board_bytes());
    board = NULL;
}

static void withdraw(void) {
    stuck_since_ns = 0;
    if (!posted) return;
    posted = false;
    lock_board();
    board->postings[oriel_job.pe].since_ns = board->postings[oriel_job.pe].until_ns = 0;
    board->locked = false;
}

static bool is_waiter(long thread) {
    for (size_t i = 0; i < waiter_count; i++)
        if (waiters[i].thread == thread) return true;
    return false;
}

/* Whether every thread that is not waiting has slept since the last survey, and will sleep on. */
static bool others_are_parked(void) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    bool parked = count || oriel_job.thread_level == SHMEM_THREAD_SINGLE;
    bool tasks_blocked = false;
    for (size_t i = 0; i < waiter_count; i++)
        tasks_blocked |= waiters[i].wait->call->kind == ORIEL_CALL_TASKS;
    uint64_t wakings = 0;
    for (const struct oriel_thread *thread = threads; count--; thread++) {
        if (is_waiter(thread->id) || is_harmless(thread->id, tasks_blocked)) continue;
        parked &= thread->state == ORIEL_THREAD_PARKED;
        wakings += thread->wakings + (uint64_t)thread->id;
    }
    free(threads);
    parked &= wakings == parked_wakings;
    parked_wakings = wakings;
    return parked;
}

static void post(void) {
    struct oriel_posting *posting = oriel_allocate(1, sizeof *posting);
    for (size_t i = 0; i < waiter_count; i++)
        oriel_posting_add_wait(posting, waiters[i].wait->call);
    oriel_posting_add_locks(posting);
    lock_board();
    board->postings[oriel_job.pe] = *posting;
    board->locked = false;
    free(posting);
    posted = true;
}

static void survey(const struct oriel_wait *wait, uint64_t now) {
    uint64_t until = now;
    bool stuck = now - surveyed_ns < LONGEST_GAP_NS && !oriel_hooks_work_in_flight();
    for (size_t i = 0; i < waiter_count; i++) {
        stuck &= oriel_posting_applies(waiters[i].wait->call);
        if (waiters[i].polled_ns < until) until = waiters[i].polled_ns;
    }
    if (!stuck || !others_are_parked()) {
        withdraw();
    } else if (!stuck_since_ns) {
        stuck_since_ns = now;
    } else if (posted) {
        lock_board();
        board->postings[oriel_job.pe].since_ns = stuck_since_ns;
        board->postings[oriel_job.pe].until_ns = until;
        oriel_postings_judge(board->postings, wait->call->site.routine);
        board->locked = false;
    } else if (now - stuck_since_ns > DESCRIBE_AFTER_NS) {
        post();
    }
    surveyed_ns = oriel_now_ns();
}

static struct waiter *find(const struct oriel_wait *wait) {
    for (size_t i = 0; i < waiter_count; i++)
        if (waiters[i].wait == wait) return &waiters[i];
    return NULL;
}

void oriel_deadlock_pause(const struct oriel_wait *wait) {
    if (!board || !wait->idle_since_ns) return;
    uint64_t now = oriel_now_ns();
    if (now - wait->idle_since_ns < LONG_WAIT_NS) return;
    pthread_mutex_lock(&mutex);
    struct waiter *waiter = find(wait);
    if (!waiter && waiter_count < MOST_WAITERS) {
        withdraw();
        waiter = &waiters[waiter_count++];
    }
    if (waiter) *waiter = (struct waiter){wait, oriel_inspect_thread_id(), now};
    if (now > surveyed_ns + SURVEY_EVERY_NS) survey(wait, now);
    pthread_mutex_unlock(&mutex);
}

void oriel_deadlock_resume(const struct oriel_wait *wait) {
    if (!waiter_count) return;
    pthread_mutex_lock(&mutex);
    struct waiter *waiter = find(wait);
    if (waiter) {
        *waiter = waiters[--waiter_count];
        withdraw();
    }
    pthread_mutex_unlock(&mutex);
}
