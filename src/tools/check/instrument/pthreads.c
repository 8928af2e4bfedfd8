/* oshcc has the linker send the program's calls of POSIX threads here. */
#include "tools/check/instrument/pthreads.h"

#include "tools/check/instrument/accesses.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

static pthread_key_t exit_key;

/* A key's destructor also runs after pthread_exit and a cancellation. */
static void end_thread(void *unused) {
    (void)unused;
    oriel_thread_hooks->release((const void *)pthread_self());
    oriel_thread_hooks->end(NULL);
}

static void create_exit_key(void) { pthread_key_create(&exit_key, end_thread); }

int __real_pthread_once(pthread_once_t *once, void (*body)(void));

void oriel_begin_thread(struct oriel_fork *fork) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    __real_pthread_once(&once, create_exit_key);
    pthread_setspecific(exit_key, &exit_key);
    oriel_thread_hooks->begin(fork);
    oriel_thread_hooks->drop_fork(fork);
}

struct start {
    void *(*body)(void *);
    void *argument;
    struct oriel_fork *fork;
};

static void *oriel_run_thread(void *argument) {
    struct start start = *(struct start *)argument;
    free(argument);
    oriel_begin_thread(start.fork);
    return start.body(start.argument);
}

__typeof__(pthread_create) __real_pthread_create;
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument) {
    struct start *start = malloc(sizeof *start);
    if (!start) return EAGAIN;
    *start = (struct start){body, argument, oriel_thread_hooks->fork()};
    oriel_thread_hooks->share_stack(__builtin_frame_address(0));
    int error = __real_pthread_create(thread, attributes, oriel_run_thread, start);
    if (!error) return 0;
    oriel_thread_hooks->drop_fork(start->fork);
    free(start);
    return error;
}

static void release(const volatile void *object) { oriel_thread_hooks->release(object); }

static int acquire(const volatile void *object, int result) {
    int error = errno;
    oriel_thread_hooks->acquire(object);
    errno = error;
    return result;
}

static int acquire_on_success(const volatile void *object, int result) {
    return result && result != EOWNERDEAD ? result : acquire(object, result);
}

#define ACQUIRES(name, object, parameters, arguments)                                              \
    int __real_##name parameters;                                                                  \
    int __wrap_##name parameters {                                                                 \
        return acquire_on_success((const volatile void *)(object), __real_##name arguments);       \
    }

#define RELEASES(name)                                                                             \
    int __real_##name(void *object);                                                               \
    int __wrap_##name(void *object) {                                                              \
        release(object);                                                                           \
        return __real_##name(object);                                                              \
    }

#define LOCKS(name) ACQUIRES(name, lock, (void *lock), (lock))
#define LOCKS_UNTIL(name) ACQUIRES(name, lock, (void *lock, const void *time), (lock, time))

/* Weak, since musl lacks them, and so does glibc before 2.30. */
__attribute__((weak)) int __real_pthread_mutex_clocklock(void *, clockid_t, const void *);
__attribute__((weak)) int __real_pthread_cond_clockwait(void *, void *, clockid_t, const void *);

ACQUIRES(pthread_join, thread, (pthread_t thread, void **result), (thread, result))
LOCKS(pthread_mutex_lock)
LOCKS(pthread_mutex_trylock)
LOCKS_UNTIL(pthread_mutex_timedlock)
ACQUIRES(pthread_mutex_clocklock, lock, (void *lock, clockid_t clock, const void *time),
         (lock, clock, time))
RELEASES(pthread_mutex_unlock)
LOCKS(pthread_spin_lock)
LOCKS(pthread_spin_trylock)
RELEASES(pthread_spin_unlock)
LOCKS(pthread_rwlock_rdlock)
LOCKS(pthread_rwlock_tryrdlock)
LOCKS_UNTIL(pthread_rwlock_timedrdlock)
LOCKS(pthread_rwlock_wrlock)
LOCKS(pthread_rwlock_trywrlock)
LOCKS_UNTIL(pthread_rwlock_timedwrlock)
RELEASES(pthread_rwlock_unlock)
LOCKS(sem_wait)
LOCKS(sem_trywait)
LOCKS_UNTIL(sem_timedwait)
RELEASES(sem_post)

#define WAITS(name, parameters, arguments)                                                         \
    int __real_##name parameters;                                                                  \
    int __wrap_##name parameters {                                                                 \
        release(mutex);                                                                            \
        return acquire(mutex, __real_##name arguments);                                            \
    }

WAITS(pthread_cond_wait, (void *condition, void *mutex), (condition, mutex))
WAITS(pthread_cond_timedwait, (void *condition, void *mutex, const void *time),
      (condition, mutex, time))
WAITS(pthread_cond_clockwait, (void *condition, void *mutex, clockid_t clock, const void *time),
      (condition, mutex, clock, time))

/* A second wait keeps a quick thread from releasing for the next round before all have acquired. */
int __real_pthread_barrier_wait(void *barrier);
int __wrap_pthread_barrier_wait(void *barrier) {
    release(barrier);
    acquire(barrier, __real_pthread_barrier_wait(barrier));
    return __real_pthread_barrier_wait(barrier);
}

static _Thread_local struct once_call {
    pthread_once_t *once;
    void (*body)(void);
} once_call;

static void oriel_run_once(void) {
    struct once_call call = once_call;
    call.body();
    release(call.once);
}

int __wrap_pthread_once(pthread_once_t *once, void (*body)(void)) {
    once_call = (struct once_call){once, body};
    return acquire(once, __real_pthread_once(once, oriel_run_once));
}
