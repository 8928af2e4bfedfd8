/* With the CPU's trap flag set, a thread gets SIGTRAP after each instruction. A timer on the
 * thread's CPU time sends the first signal, since any other might cut a sleep short. */
#include "tools/check/deadlock/spin_trace.h"

#include "platform/code_owner.h"
#include "platform/inspect.h"
#include "tools/common/symbols/inspect.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>

enum {
    TRAP_FLAG = 0x100,
    ARITHMETIC_FLAGS = 0x8d5,
    MOST_STEPS = 8192,
    /* A counter in memory shows in the parity flag, which is never the same three times running. */
    ROUNDS = 4,
    STACK_BYTES = 1024,
    PAGE_BYTES = 4096,
    VDSO_BYTES = 4 * PAGE_BYTES,
    MS_TO_START = 2000,
    MS_TO_FINISH = 10000,
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* the scheduler traces too */
static _Atomic long traced; /* the thread, which clears this when it has the answer */
static struct trace {
    atomic_size_t count;
    size_t anchor, period, matches;
    bool spins;
    struct step {
        uint64_t registers, stack;
        uintptr_t instruction, stack_pointer;
    } steps[MOST_STEPS];
} trace;
static uintptr_t vdso;
static struct sigaction previous;
static _Thread_local int suspensions __attribute__((tls_model("initial-exec")));

static bool is_traced(void) { return traced && traced == oriel_inspect_thread_id(); }

static uint64_t mix(uint64_t hash, const void *words, size_t bytes) {
    for (const uint64_t *word = words; bytes >= sizeof *word; bytes -= sizeof *word) {
        hash = (hash ^ *word++) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

static struct step step_of(const mcontext_t *machine) {
    uintptr_t stack_pointer = machine->gregs[REG_RSP];
    uint64_t hash = machine->gregs[REG_EFL] & ARITHMETIC_FLAGS;
    hash = mix(hash, machine->gregs, (REG_RIP + 1) * sizeof *machine->gregs);
    hash = mix(hash, machine->fpregs->_xmm, sizeof machine->fpregs->_xmm);
    hash = mix(hash, machine->fpregs->_st, sizeof machine->fpregs->_st);
    size_t mapped = -stack_pointer % PAGE_BYTES;
    return (struct step){hash,
                         mix(1, (void *)stack_pointer, mapped < STACK_BYTES ? mapped : STACK_BYTES),
                         machine->gregs[REG_RIP], stack_pointer};
}

/* Whether the next instruction may learn something that is not in memory. */
static bool looks_outside(const mcontext_t *machine) {
    const unsigned char *code = (void *)machine->gregs[REG_RIP];
    if ((uintptr_t)code - vdso < VDSO_BYTES) return true;
    long call = machine->gregs[REG_RAX];
    return code[0] == 0x0f && code[1] == 0x05 && call != SYS_sched_yield && call != SYS_nanosleep &&
           call != SYS_clock_nanosleep;
}

/* Brent's search for a cycle. Returns whether the trace goes on. */
static bool add_step(const mcontext_t *machine) {
    size_t now = trace.count;
    if (now == MOST_STEPS || looks_outside(machine)) return false;
    const struct step *steps = trace.steps;
    trace.steps[now] = step_of(machine);
    trace.count = now + 1;
    if (trace.period && steps[now].registers != steps[now - trace.period].registers)
        trace.period = 0;
    if (!trace.period && steps[now].registers == steps[trace.anchor].registers) {
        trace.period = now - trace.anchor;
        trace.matches = 0;
    }
    if (now > 2 * trace.anchor) trace.anchor = now;
    trace.spins = trace.period && ++trace.matches >= (ROUNDS - 1) * trace.period;
    return !trace.spins;
}

static void on_trap(int signal, siginfo_t *cause, void *context) {
    mcontext_t *machine = &((ucontext_t *)context)->uc_mcontext;
    bool is_timer = cause->si_code == SI_TIMER && cause->si_value.sival_ptr == &trace;
    if (is_timer) {
        if (is_traced() && !suspensions) machine->gregs[REG_EFL] |= TRAP_FLAG;
    } else if (cause->si_code != TRAP_TRACE) {
        sigaction(signal, &previous, NULL);
        raise(signal);
    } else if (suspensions || !is_traced()) {
        machine->gregs[REG_EFL] &= ~TRAP_FLAG;
    } else if (!add_step(machine)) {
        machine->gregs[REG_EFL] &= ~TRAP_FLAG;
        traced = 0;
    }
}

/* The handler sees the count, and stops stepping. */
bool oriel_spin_trace_suspend(void) {
    suspensions++;
    atomic_signal_fence(memory_order_seq_cst);
    return is_traced();
}

static bool takes_traps(void) {
    sigset_t blocked;
    return !pthread_sigmask(SIG_BLOCK, NULL, &blocked) && !sigismember(&blocked, SIGTRAP);
}

/* Clears what the library has left in the scratch registers, and sets the trap flag. */
__attribute__((naked, noinline)) static void start_stepping(void) {
    __asm__(".irp name, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d\n"
            "xor %\\name, %\\name\n"
            ".endr\n"
            ".irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
            "pxor %xmm\\number, %xmm\\number\n"
            ".endr\n"
            "pushfq\n"
            "orq $0x100, (%rsp)\n"
            "popfq\n"
            "ret\n");
}

void oriel_spin_trace_resume(void) {
    /* Through a pointer, so that the compiler assumes nothing about the registers. */
    static void (*const volatile start)(void) = start_stepping;
    bool steps = suspensions == 1 && is_traced() && takes_traps();
    atomic_signal_fence(memory_order_seq_cst);
    suspensions--;
    if (steps) start();
}

static bool is_in_executable(uintptr_t address) {
    return oriel_module_owner(oriel_inspect_code((void *)address).module) == ORIEL_OWNER_EXECUTABLE;
}

/* Such a handler may set the flag that a loop waits for. */
static bool program_awaits_signals(void) {
    const int signals[] = {SIGALRM, SIGVTALRM, SIGPROF, SIGINT, SIGHUP,  SIGTERM,
                           SIGUSR1, SIGUSR2,   SIGCHLD, SIGIO,  SIGRTMIN};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (!sigaction(signals[i], NULL, &action) && is_in_executable((uintptr_t)action.sa_handler))
            return true;
    }
    return false;
}

static bool blocks_traps(long thread) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    bool blocks = false;
    for (size_t i = 0; i < count; i++)
        if (threads[i].id == thread) blocks = threads[i].blocked_signals >> (SIGTRAP - 1) & 1;
    free(threads);
    return blocks;
}

static bool owns_trap_signal(void) {
    static atomic_bool asked;
    struct sigaction action = {.sa_sigaction = on_trap,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    if (!atomic_exchange(&asked, true)) {
        vdso = getauxval(AT_SYSINFO_EHDR);
        sigaction(SIGTRAP, &action, &previous);
    }
    return !sigaction(SIGTRAP, NULL, &action) && action.sa_sigaction == on_trap;
}

enum oriel_trace_obstacle oriel_spin_trace_prepare(long thread) {
    if (oriel_inspect_is_debugged(thread) || dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace"))
        return ORIEL_TRACE_OTHER_TOOL;
    if (program_awaits_signals()) return ORIEL_TRACE_SIGNAL_HANDLER;
    return blocks_traps(thread) || !owns_trap_signal() ? ORIEL_TRACE_SIGTRAP_TAKEN
                                                       : ORIEL_TRACEABLE;
}

static bool start_timer(long thread, timer_t *timer) {
    /* The kernel's name for a thread's CPU clock. */
    clockid_t clock = (clockid_t)(~(unsigned)thread << 3 | 6);
    struct sigevent event = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGTRAP, .sigev_value.sival_ptr = &trace};
    event._sigev_un._tid = (pid_t)thread;
    if (timer_create(clock, &event, timer)) return false;
    timer_settime(*timer, 0, &(struct itimerspec){.it_value.tv_nsec = 10000}, NULL);
    return true;
}

/* Sums and extremes, so that it does not matter where in the round the trace began. */
static struct oriel_spin summarize_round(void) {
    const struct step *end = trace.steps + trace.count, *first = end - trace.period;
    const struct step *outermost = first;
    for (const struct step *step = first; step < end; step++)
        if (step->stack_pointer > outermost->stack_pointer ||
            (step->stack_pointer == outermost->stack_pointer &&
             step->instruction > outermost->instruction))
            outermost = step;
    struct oriel_spin spin = {0, (void *)outermost->instruction,
                              is_in_executable(outermost->instruction)};
    for (const struct step *step = first; step < end; step++)
        if (step->stack_pointer == outermost->stack_pointer)
            spin.fingerprint += step->registers + step->stack;
    return spin;
}

static bool trace_thread(long thread, const atomic_bool *cancelled, struct oriel_spin *spin) {
    trace.count = trace.anchor = trace.period = 0;
    trace.spins = false;
    traced = thread;
    timer_t timer;
    if (start_timer(thread, &timer)) {
        for (int ms = 0; traced && !*cancelled && ms < (trace.count ? MS_TO_FINISH : MS_TO_START);
             ms++)
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        timer_delete(timer);
    }
    if (atomic_exchange(&traced, 0) || !trace.spins) return false;
    *spin = summarize_round();
    return true;
}

bool oriel_thread_spins(long thread, const atomic_bool *cancelled, struct oriel_spin *spin) {
    pthread_mutex_lock(&mutex);
    bool spins = trace_thread(thread, cancelled, spin);
    pthread_mutex_unlock(&mutex);
    return spins;
}
