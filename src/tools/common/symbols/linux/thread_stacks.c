#include "tools/common/symbols/thread_stacks.h"

#include "platform/inspect.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <unwind.h>

enum { PATIENCE_MS = 300 }; /* for a thread that blocks the signal */

static struct answer {
    long thread;
    atomic_bool taken, complete;
    struct oriel_thread_stack stack;
} * answers;
static size_t thread_count;
static struct oriel_thread_stack *stacks;
static oriel_after_stack *run_afterwards;

/* A signal handler's frames are dropped. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *state) {
    struct oriel_thread_stack *stack = state;
    int was_interrupted;
    uintptr_t address = _Unwind_GetIPInfo(context, &was_interrupted);
    if (was_interrupted) stack->depth = 0;
    if (address) stack->return_addresses[stack->depth++] = (void *)(address + !!was_interrupted);
    return stack->depth < ORIEL_THREAD_STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void on_signal(int signal) {
    (void)signal;
    int error = errno;
    for (struct answer *answer = answers; answer < answers + thread_count; answer++) {
        if (answer->thread != oriel_inspect_thread_id() || atomic_exchange(&answer->taken, true))
            continue;
        answer->stack.thread = pthread_self();
        _Unwind_Backtrace(add_frame, &answer->stack);
        answer->complete = true;
        run_afterwards(&stacks[answer - answers]);
    }
    errno = error;
}

struct oriel_thread_stack *oriel_thread_stacks(oriel_after_stack *afterwards, size_t *count) {
    struct oriel_thread *threads = oriel_inspect_threads(&thread_count);
    stacks = calloc(thread_count + 1, sizeof *stacks);
    answers = calloc(thread_count + 1, sizeof *answers);
    if (!stacks || !answers) thread_count = 0;
    for (size_t i = 0; i < thread_count; i++) answers[i].thread = threads[i].id;
    free(threads);
    run_afterwards = afterwards;
    sigaction(SIGURG, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    for (size_t i = 0; i < thread_count; i++)
        syscall(SYS_tgkill, getpid(), answers[i].thread, SIGURG);
    for (size_t i = 0, ms = 0; i < thread_count; i++) {
        for (; !answers[i].complete && ms < PATIENCE_MS; ms++)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        if (answers[i].complete) stacks[i] = answers[i].stack;
        stacks[i].is_main = answers[i].thread == getpid();
    }
    *count = thread_count;
    return stacks;
}

const char *oriel_inspect_stack_top(void) {
    pthread_attr_t attributes;
    void *lowest = NULL;
    size_t bytes = 0;
    if (pthread_getattr_np(pthread_self(), &attributes)) return NULL;
    pthread_attr_getstack(&attributes, &lowest, &bytes);
    pthread_attr_destroy(&attributes);
    return (const char *)lowest + bytes;
}

const char *oriel_exported_function_at(const void *return_address) {
    Dl_info symbol;
    return dladdr((const char *)return_address - 1, &symbol) ? symbol.dli_sname : NULL;
}
