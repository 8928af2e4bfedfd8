#include "tasks/fibers/stacks.h"

#include "platform/stack_guard.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    NARROWEST_GUARD = 1 << 20,
    SIGNAL_STACK_BYTES = 256 << 10,
};

static const int fault_signals[] = {SIGSEGV, SIGBUS};
static struct sigaction earlier_actions[2];
static char overflow_message[256];
static size_t guard_bytes;
static const char *(*running_bottom)(void);
static atomic_size_t mapped_stacks;
static pthread_mutex_t handler_mutex = PTHREAD_MUTEX_INITIALIZER;
static bool handler_installed;
static _Thread_local void *signal_stack;

size_t oriel_task_stack_bytes(void) {
    return oriel_round_up(oriel_core->settings->task_stack.value, sysconf(_SC_PAGESIZE));
}

static void on_fault(int number, siginfo_t *fault, void *context) {
    const char *bottom = running_bottom();
    if (bottom && (uintptr_t)bottom - (uintptr_t)fault->si_addr <= guard_bytes) {
        (void)!write(STDERR_FILENO, overflow_message, strlen(overflow_message));
        _exit(EXIT_FAILURE);
    }
    const struct sigaction *earlier = &earlier_actions[number == fault_signals[1]];
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
        sigaction(number, earlier, NULL);
        raise(number);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, fault, context);
    } else {
        earlier->sa_handler(number);
    }
}

/* A function with a large frame could jump over a narrow guard. So the guard is as wide as the
 * largest frame that the main thread's stack could hold. */
void oriel_stacks_start(const char *(*running_stack_bottom)(void)) {
    running_bottom = running_stack_bottom;
    size_t limit = oriel_round_up(oriel_main_stack_limit(), NARROWEST_GUARD);
    guard_bytes = limit ? limit : NARROWEST_GUARD;
    size_t kib = oriel_task_stack_bytes() >> 10;
    snprintf(overflow_message, sizeof overflow_message,
             "oriel: PE %d: tasks: a task overflowed its stack: raise ORIEL_TASK_STACK, which is "
             "%zuK, for example to %zuK\n",
             oriel_core->job->pe, kib, 8 * kib);
}

static void install_handler(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < 2; i++) sigaction(fault_signals[i], &action, &earlier_actions[i]);
}

struct oriel_stack oriel_stack_map(void) {
    pthread_mutex_lock(&handler_mutex);
    if (!handler_installed) install_handler();
    handler_installed = true;
    pthread_mutex_unlock(&handler_mutex);

    size_t size = 2 * oriel_task_stack_bytes() + ORIEL_STACK_RESERVE, others = mapped_stacks++;
    struct oriel_range mapping = oriel_map_guarded_stack(guard_bytes, size, others);
    if (!mapping.base)
        oriel_core->fail(ORIEL_SCHEDULER_SITE,
                         "cannot map a task's stack beside the %zu in use (%s): block fewer tasks "
                         "at once, lower ORIEL_TASK_STACK or ulimit -s, or raise ulimit -v or the "
                         "limit on memory mappings (vm.max_map_count)",
                         others, strerror(errno));
    return (struct oriel_stack){mapping.base + mapping.size - size, size, mapping};
}

void oriel_stack_unmap(struct oriel_stack stack) {
    munmap(stack.mapping.base, stack.mapping.size);
    mapped_stacks--;
}

void oriel_stacks_stop(void) {
    handler_installed = false;
    for (int i = 0; i < 2; i++) {
        struct sigaction action;
        sigaction(fault_signals[i], NULL, &action);
        if (action.sa_sigaction == on_fault) sigaction(fault_signals[i], &earlier_actions[i], NULL);
    }
}

void oriel_signal_stack_install(void) {
    stack_t present;
    sigaltstack(NULL, &present);
    if (!(present.ss_flags & SS_DISABLE)) return;
    signal_stack = oriel_core->allocate(1, SIGNAL_STACK_BYTES);
    sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

void oriel_signal_stack_remove(void) {
    stack_t present;
    sigaltstack(NULL, &present);
    if (signal_stack && present.ss_sp == signal_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = SIGNAL_STACK_BYTES}, NULL);
    free(signal_stack);
    signal_stack = NULL;
}
