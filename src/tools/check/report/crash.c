#include "tools/check/report/crash.h"

#include "base/clock.h"
#include "base/errors.h"
#include "platform/code_owner.h"
#include "platform/process_exit.h"
#include "tools/check/memory/foreign_pointers.h"
#include "tools/check/report/report.h"
#include "tools/check/report/verdict.h"
#include "tools/common/python/stacks.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

enum {
    SIGNAL_STACK_BYTES = 256 << 10,
    MALLOC_SECONDS = 1,
    REPORT_SECONDS = 30,
    LAUNCHER_NS = 100000000,
    NULL_PAGE = 4096,
    NEAR_STACK = 64 << 10,
};

static const struct fatal_signal {
    int number;
    const char *name, *meaning;
} fatal_signals[] = {
    {SIGSEGV, "SIGSEGV", "invalid memory access"},
    {SIGBUS, "SIGBUS", "invalid memory access"},
    {SIGFPE, "SIGFPE", "arithmetic error, such as an integer division by zero"},
    {SIGILL, "SIGILL", "illegal instruction"},
    {SIGABRT, "SIGABRT", "aborted, as by a failed assertion or an uncaught exception"},
};

enum { SIGNALS = sizeof fatal_signals / sizeof *fatal_signals };

extern char **environ;

static pid_t pe_process;
static char lines_program[PATH_MAX];
static struct sigaction oriels_own[SIGNALS]; /* explain some faults better, and then exit */

/* One thread reports. The process is damaged, so a step may crash or hang, and is then given up. */
static atomic_flag taken = ATOMIC_FLAG_INIT;
static _Thread_local bool reporting __attribute__((tls_model("initial-exec")));
static pthread_t reporter;
static sigjmp_buf give_up;

static struct {
    const struct fatal_signal *signal;
    const siginfo_t *cause;
    uintptr_t stack_pointer;
    const void *addresses[ORIEL_STACK_DEPTH];
    size_t count;
    const void *python_stack;
} crash;

static void on_alarm(int number) {
    if (reporting) siglongjmp(give_up, 1);
    pthread_kill(reporter, number);
}

static bool attempt(void (*step)(void), unsigned seconds) {
    if (sigsetjmp(give_up, true)) return false;
    alarm(seconds);
    step();
    alarm(0);
    return true;
}

/* Starts at the interrupted frame, and passes over the libraries that the program had called. */
static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *unused) {
    (void)unused;
    int interrupted;
    const char *address = (const char *)_Unwind_GetIPInfo(context, &interrupted);
    if (interrupted && !crash.stack_pointer) crash.stack_pointer = _Unwind_GetCFA(context);
    if (!crash.stack_pointer || !address) return _URC_NO_REASON;
    if (!oriel_is_library_module(oriel_inspect_code(address).module))
        crash.addresses[crash.count++] = address + interrupted; /* as if it were a return address */
    return crash.count < ORIEL_STACK_DEPTH ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void unwind(void) { _Unwind_Backtrace(add_frame, NULL); }

static void ask_python(void) { crash.python_stack = oriel_python_own_stack(); }

static void try_malloc(void) {
    void *volatile block = malloc(NEAR_STACK);
    free(block);
}

static void describe(char *text, size_t room) {
    int number = crash.signal->number;
    uintptr_t address = (uintptr_t)crash.cause->si_addr;
    if (crash.cause->si_code <= 0 && number != SIGABRT)
        snprintf(text, room, "crash: the signal was sent by a process");
    else if ((number != SIGSEGV && number != SIGBUS) || crash.cause->si_code >= 128)
        snprintf(text, room, "crash: %s", crash.signal->meaning); /* there is no address */
    else if (address - (crash.stack_pointer - NEAR_STACK) < 2 * NEAR_STACK)
        snprintf(text, room,
                 "crash: the stack has overflowed: use smaller local arrays or less "
                 "recursion, or raise ulimit -s");
    else
        snprintf(text, room, "crash: %s at address 0x%" PRIxPTR "%s", crash.signal->meaning,
                 address, address < NULL_PAGE ? ", probably through a NULL pointer" : "");
}

static void report(void) {
    char what[256];
    describe(what, sizeof what);
    oriel_stack_id stack =
        oriel_stack_through_python(crash.addresses, crash.count, crash.python_stack);
    struct oriel_finding finding = {
        ORIEL_FINDING_CRASH, crash.signal->name, {{.pe = oriel_runtime.job->pe, .stack = stack}}};
    bool has_address = crash.signal->number == SIGSEGV && crash.cause->si_code > 0;
    char *cause = has_address ? oriel_explain_foreign_pointer(crash.cause->si_addr) : NULL;
    char *line = oriel_stack_line(stack);
    char *message = oriel_format("%s\n    at %s%s", what, line, cause ? cause : "");
    oriel_report_last(&finding, message);
    free(cause);
    free(line);
    free(message);
}

static void report_without_malloc(void) {
    char text[256];
    int length = snprintf(text, sizeof text,
                          "oriel: PE %d: %s: crash: malloc's memory is damaged, as by a write past "
                          "a block's end or a second free. That came to light in:",
                          oriel_runtime.job->pe, crash.signal->name);
    (void)!write(STDERR_FILENO, text, (size_t)length);
    char offsets[ORIEL_STACK_DEPTH][sizeof "0x" + 2 * sizeof(uintptr_t)];
    const char *arguments[2 * ORIEL_STACK_DEPTH + 2] = {lines_program}, **next = arguments + 1;
    for (size_t i = 0; i < crash.count; i++) {
        struct oriel_code code = oriel_inspect_code(crash.addresses[i]);
        if (!code.module[0]) continue;
        snprintf(offsets[i], sizeof offsets[i], "0x%" PRIxPTR, code.offset);
        *next++ = code.module;
        *next++ = offsets[i];
    }
    pid_t child;
    if (!posix_spawn(&child, lines_program, NULL, NULL, (char **)arguments, environ))
        waitpid(child, NULL, 0);
    else
        (void)!write(STDERR_FILENO, "\n", 1);
}

static void on_fatal_signal(int number, siginfo_t *cause, void *context) {
    if (reporting) siglongjmp(give_up, 1);
    size_t index = 0;
    while (fatal_signals[index].number != number) index++;
    if (getpid() == pe_process) {
        while (atomic_flag_test_and_set(&taken)) pause();
        reporter = pthread_self();
        reporting = true;
        oriel_verdict_crash();
        crash.signal = &fatal_signals[index];
        crash.cause = cause;
        signal(SIGALRM, on_alarm);
        if (oriels_own[index].sa_sigaction && cause->si_code == BUS_ADRERR)
            oriels_own[index].sa_sigaction(number, cause, context);
        attempt(unwind, REPORT_SECONDS);
        attempt(oriel_runtime.flush_streams, MALLOC_SECONDS);
        bool has_malloc = attempt(try_malloc, MALLOC_SECONDS);
        if (has_malloc) attempt(ask_python, MALLOC_SECONDS);
        if (!has_malloc || !attempt(report, REPORT_SECONDS))
            attempt(report_without_malloc, REPORT_SECONDS);
        alarm(0);
        /* A launcher that hears of a lost PE drops what it has not yet passed on. */
        oriel_sleep_ns(LAUNCHER_NS);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static const char *module_of(const struct sigaction *action) {
    return oriel_inspect_code((const void *)(uintptr_t)action->sa_handler).module;
}

/* It lies in a folder beside this library. */
static void find_lines_program(void) {
    Dl_info library;
    if (!dladdr(lines_program, &library) || !realpath(library.dli_fname, lines_program)) return;
    char *name = strrchr(lines_program, '/') + 1;
    snprintf(name, (size_t)(lines_program + sizeof lines_program - name), "oriel/oriel-lines");
}

void oriel_crashes_catch(void) {
    static char signal_stack[SIGNAL_STACK_BYTES]; /* for the first thread that comes here */
    stack_t present;
    if (!pe_process && !sigaltstack(NULL, &present) && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, NULL);
    if (!pe_process) find_lines_program();
    pe_process = getpid();

    struct sigaction ours = {.sa_sigaction = on_fatal_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < SIGNALS; i++) {
        int number = fatal_signals[i].number;
        struct sigaction old;
        sigaction(number, NULL, &old);
        if (old.sa_sigaction == on_fatal_signal) continue;
        bool explains = number == SIGBUS && strstr(module_of(&old), "/liboriel.");
        if (explains) oriels_own[i] = old;
        /* MPI's handlers only print addresses. */
        bool is_mpis = oriel_module_owner(module_of(&old)) == ORIEL_OWNER_RUNTIME &&
                       !strstr(module_of(&old), "/liboriel");
        if (explains || is_mpis || old.sa_handler == SIG_DFL) sigaction(number, &ours, NULL);
    }
}
