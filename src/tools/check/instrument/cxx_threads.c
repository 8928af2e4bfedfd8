/* The synchronization that libstdc++ does not inline, under its names in the C++ ABI. */
#include "tools/check/instrument/accesses.h"
#include "tools/check/instrument/pthreads.h"

#include <pthread.h>
#include <stdlib.h>

/* std::thread::_State, which owns a thread's function and arguments. */
struct state {
    const struct state_methods {
        void (*destroy)(struct state *state);
        void (*destroy_and_free)(struct state *state);
        void (*run)(struct state *state);
    } * methods;
};

struct followed_state {
    struct state base, *inner;
    struct oriel_fork *fork;
};

static void oriel_free_state(struct state *state) {
    struct followed_state *followed = (struct followed_state *)state;
    followed->inner->methods->destroy_and_free(followed->inner);
    oriel_thread_hooks->drop_fork(followed->fork);
    free(followed);
}

static void oriel_run_state(struct state *state) {
    struct followed_state *followed = (struct followed_state *)state;
    oriel_begin_thread(followed->fork);
    followed->fork = NULL;
    followed->inner->methods->run(followed->inner);
}

#define START_THREAD(prefix)                                                                       \
    prefix##_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE

void START_THREAD(__real_)(pthread_t *thread, struct state **state, void (*depend)(void));
void START_THREAD(__wrap_)(pthread_t *thread, struct state **state, void (*depend)(void)) {
    static const struct state_methods methods = {NULL, oriel_free_state, oriel_run_state};
    struct followed_state *followed = malloc(sizeof *followed);
    if (followed) {
        *followed = (struct followed_state){{&methods}, *state, oriel_thread_hooks->fork()};
        *state = &followed->base;
    }
    oriel_thread_hooks->share_stack(__builtin_frame_address(0));
    START_THREAD(__real_)(thread, state, depend);
}

void __real__ZNSt6thread4joinEv(pthread_t *thread);
void __wrap__ZNSt6thread4joinEv(pthread_t *thread) {
    pthread_t joined = *thread;
    __real__ZNSt6thread4joinEv(thread);
    oriel_thread_hooks->acquire((const void *)joined);
}

/* A std::unique_lock starts with the address of its mutex. */
#define CONDITION_WAIT(prefix) prefix##_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE

void CONDITION_WAIT(__real_)(void *condition, void **lock);
void CONDITION_WAIT(__wrap_)(void *condition, void **lock) {
    oriel_thread_hooks->release(*lock);
    CONDITION_WAIT(__real_)(condition, lock);
    oriel_thread_hooks->acquire(*lock);
}

/* Since GCC 16, the waits of atomics, latches, barriers and semaphores are in the library. It loads
 * the word itself, and the inlined code goes on with that value and no load of its own. */
struct wait_result {
    uint64_t value;
    unsigned char flags;
};

#define ATOMIC_WAIT(prefix) prefix##_ZNSt8__detail11__wait_implEPKvRNS_16__wait_args_baseE
#define ATOMIC_WAIT_UNTIL(prefix)                                                                  \
    prefix##_ZNSt8__detail17__wait_until_implEPKvRNS_16__wait_args_baseERKNSt6chrono8durationIlSt5ratioILl1ELl1000000000EEEE

/* Weak, since older libraries lack them. */
__attribute__((weak)) struct wait_result ATOMIC_WAIT(__real_)(const void *word, void *arguments);
struct wait_result ATOMIC_WAIT(__wrap_)(const void *word, void *arguments) {
    struct wait_result result = ATOMIC_WAIT(__real_)(word, arguments);
    oriel_thread_hooks->acquire(word);
    return result;
}

__attribute__((weak)) struct wait_result
    ATOMIC_WAIT_UNTIL(__real_)(const void *word, void *arguments, const void *time);
struct wait_result ATOMIC_WAIT_UNTIL(__wrap_)(const void *word, void *arguments, const void *time) {
    struct wait_result result = ATOMIC_WAIT_UNTIL(__real_)(word, arguments, time);
    oriel_thread_hooks->acquire(word);
    return result;
}

int __real___cxa_guard_acquire(void *guard);
int __wrap___cxa_guard_acquire(void *guard) {
    int first = __real___cxa_guard_acquire(guard);
    oriel_thread_hooks->acquire(guard);
    return first;
}

void __real___cxa_guard_release(void *guard);
void __wrap___cxa_guard_release(void *guard) {
    oriel_thread_hooks->release(guard);
    __real___cxa_guard_release(guard);
}
