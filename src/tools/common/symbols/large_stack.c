#include "tools/common/symbols/large_stack.h"

#include <pthread.h>
#include <signal.h>

enum { STACK_BYTES = 8 << 20 };

bool oriel_run_on_large_stack(void *(*work)(void *state), void *state) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, old; /* the program's signals must go to its own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &old);
    pthread_t thread;
    bool started = !pthread_create(&thread, &attributes, work, state);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    pthread_attr_destroy(&attributes);
    return started && !pthread_join(thread, NULL);
}
