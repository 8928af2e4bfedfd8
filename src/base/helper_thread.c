#include "base/helper_thread.h"

#include <signal.h>

bool oriel_start_helper_thread(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *unused)) {
    sigset_t outside, old;
    sigfillset(&outside);
    const int own[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGURG};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) sigdelset(&outside, own[i]);
    pthread_sigmask(SIG_BLOCK, &outside, &old);
    bool started = pthread_create(thread, attributes, run, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return started;
}
