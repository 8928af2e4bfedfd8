#include "base/program_threads.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum role { PROGRAM, HELPER, OLDER_MPI, WORKER };
enum { MOST_ADOPTED = 4096 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct {
    long id;
    enum role role;
} adopted[MOST_ADOPTED];
static size_t adopted_count;

static bool is_among(long id, const struct oriel_thread *threads, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (threads[i].id == id) return true;
    return false;
}

static enum role role_of(long id) {
    for (size_t i = 0; i < adopted_count; i++)
        if (adopted[i].id == id) return adopted[i].role;
    return PROGRAM;
}

static void adopt(long id, enum role role) {
    size_t at = 0;
    while (at < adopted_count && adopted[at].id != id) at++;
    if (at == MOST_ADOPTED) return;
    adopted[at].id = id;
    adopted[at].role = role;
    if (at == adopted_count) adopted_count++;
}

void oriel_adopt_thread(bool runs_tasks) {
    pthread_mutex_lock(&mutex);
    adopt(oriel_inspect_thread_id(), runs_tasks ? WORKER : HELPER);
    pthread_mutex_unlock(&mutex);
}

void oriel_adopt_new_threads(const struct oriel_thread *before, size_t count, bool mpi_is_older) {
    pthread_mutex_lock(&mutex);
    size_t found, kept = 0;
    struct oriel_thread *threads = oriel_inspect_threads(&found);
    for (size_t i = 0; i < adopted_count; i++)
        if (is_among(adopted[i].id, threads, found)) adopted[kept++] = adopted[i];
    adopted_count = kept;
    for (const struct oriel_thread *thread = threads; found--; thread++) {
        if (role_of(thread->id) != PROGRAM) continue;
        if (!is_among(thread->id, before, count))
            adopt(thread->id, HELPER);
        else if (mpi_is_older && thread->state == ORIEL_THREAD_POLLING)
            adopt(thread->id, OLDER_MPI);
    }
    pthread_mutex_unlock(&mutex);
    free(threads);
}

/* Another of the program's threads may have started one during start-up. */
static bool blocks_signals(const struct oriel_thread *thread) {
    uint64_t some = UINT64_C(1) << (SIGTERM - 1) | UINT64_C(1) << (SIGWINCH - 1);
    return (thread->blocked_signals & some) == some;
}

struct oriel_thread *oriel_program_threads(size_t *count) {
    size_t found;
    struct oriel_thread *threads = oriel_inspect_threads(&found);
    *count = 0;
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < found; i++) {
        enum role role = role_of(threads[i].id);
        if (role == OLDER_MPI || (role == HELPER && blocks_signals(&threads[i]))) continue;
        threads[i].runs_tasks = role == WORKER;
        threads[(*count)++] = threads[i];
    }
    pthread_mutex_unlock(&mutex);
    return threads;
}

bool oriel_at_most_threads_run(int count) {
    size_t found;
    struct oriel_thread *threads = oriel_program_threads(&found);
    if (!threads) return false;
    for (size_t i = 0; i < found; i++) count -= threads[i].state != ORIEL_THREAD_PARKED;
    free(threads);
    return count >= 0;
}
