#include "tasks/stacks.h"

#include "platform/stack_guard.h"
#include "tasks/fiber.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GUARD_BYTES = 1 << 20, /* wide, so that a large local array does not step over it */
    HANDLER_STACK_BYTES = 256 << 10,
};

static const int fault_signals[] = {SIGSEGV, SIGBUS};
static struct sigaction earlier_actions[2];
static char overflow_message[256];
static atomic_size_t mapped_stacks;
static _Thread_local void *handler_stack;

size_t oriel_stack_room(void) {
    size_t page = sysconf(_SC_PAGESIZE);
    return (oriel_core->settings->task_stack.value + page - 1) / page * page;
}

struct oriel_stack oriel_stack_map(void) {
    size_t size = 2 * oriel_stack_room() + ORIEL_STACK_RESERVE;
    char *guard = oriel_map_guarded_stack(GUARD_BYTES, size);
    if (!guard)
        oriel_core->fail(ORIEL_RUNTIME_SITE,
                         "cannot map a task's stack beside the %zu in use (%s): block fewer tasks "
                         "at once, lower ORIEL_TASK_STACK, or raise the limit on memory mappings "
                         "(vm.max_map_count)",
                         atomic_load(&mapped_stacks), strerror(errno));
    mapped_stacks++;
    return (struct oriel_stack){guard + GUARD_BYTES, size};
}

void oriel_stack_unmap(struct oriel_stack stack) {
    munmap(stack.bottom - GUARD_BYTES, GUARD_BYTES + stack.size);
    mapped_stacks--;
}

static bool is_in_guard(const void *address) {
    const struct oriel_fiber *fiber = oriel_running_fiber;
    if (!fiber || fiber->native) return false;
    return (uintptr_t)fiber->stack.bottom - (uintptr_t)address <= GUARD_BYTES;
}

static void on_fault(int number, siginfo_t *fault, void *context) {
    if (is_in_guard(fault->si_addr)) {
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

void oriel_overflow_watch_process(void) {
    size_t kib = oriel_stack_room() >> 10;
    snprintf(overflow_message, sizeof overflow_message,
             "oriel: PE %d: tasks: a task overflowed its stack: raise ORIEL_TASK_STACK, which is "
             "%zuK, for example to %zuK\n",
             oriel_core->job->pe, kib, 8 * kib);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigemptyset(&action.sa_mask);
    for (int i = 0; i < 2; i++) sigaction(fault_signals[i], &action, &earlier_actions[i]);
}

void oriel_overflow_unwatch_process(void) {
    for (int i = 0; i < 2; i++) {
        struct sigaction action;
        sigaction(fault_signals[i], NULL, &action);
        if (action.sa_sigaction == on_fault) sigaction(fault_signals[i], &earlier_actions[i], NULL);
    }
}

void oriel_overflow_watch_thread(void) {
    stack_t present;
    sigaltstack(NULL, &present);
    if (!(present.ss_flags & SS_DISABLE)) return;
    handler_stack = oriel_core->allocate(1, HANDLER_STACK_BYTES);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = HANDLER_STACK_BYTES}, NULL);
}

void oriel_overflow_unwatch_thread(void) {
    stack_t present;
    sigaltstack(NULL, &present);
    if (handler_stack && present.ss_sp == handler_stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = HANDLER_STACK_BYTES}, NULL);
    free(handler_stack);
    handler_stack = NULL;
}
