#include "mpi-backend/workarounds/thread_exits.h"

#include <pthread.h>
#include <stdbool.h>

static pthread_key_t key;
static char before_mpi, after_mpi; /* the key's values: the stages of a thread's exit */

/* Flushes hold `lock` together. An exit also holds `queue`, so that new flushes cannot starve it.
 */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static pthread_mutex_t queue = PTHREAD_MUTEX_INITIALIZER;

/* Setting the key again earns a second call, which comes after MPI's destructors. */
static void on_thread_exit(void *stage) {
    if (stage == &before_mpi) {
        pthread_mutex_lock(&queue);
        pthread_rwlock_wrlock(&lock);
        pthread_setspecific(key, &after_mpi);
    } else {
        pthread_rwlock_unlock(&lock);
        pthread_mutex_unlock(&queue);
    }
}

static void create_key(void) { pthread_key_create(&key, on_thread_exit); }

void oriel_thread_exits_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
}

void oriel_thread_exits_watch(void) {
    if (!pthread_getspecific(key)) pthread_setspecific(key, &before_mpi);
}

/* The program's own destructors may communicate between the two stages. */
static bool is_exiting(void) { return pthread_getspecific(key) == &after_mpi; }

void oriel_thread_exits_hold(void) {
    if (is_exiting()) return;
    pthread_mutex_lock(&queue);
    pthread_rwlock_rdlock(&lock);
    pthread_mutex_unlock(&queue);
}

void oriel_thread_exits_allow(void) {
    if (!is_exiting()) pthread_rwlock_unlock(&lock);
}
