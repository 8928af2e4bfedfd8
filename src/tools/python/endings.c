#include "tools/python/endings.h"

#include "base/blocking.h"
#include "tools/common/python/interpreter.h"
#include "tools/common/runtime.h"
#include "tools/python/interrupts.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { INTERRUPTED = 128 + SIGINT, TRACEBACK_NS = 2000000000 };

static pthread_t main_thread;

/* Set by an exception that has ended the program. */
static atomic_int failure_status;
static _Atomic uint64_t failed_ns;

/* Only the main thread uses this list. */
static struct held_free {
    struct oriel_heap_call call;
    struct held_free *next;
} * first_held, **after_held = &first_held;

static bool on_main_thread(void) { return pthread_equal(pthread_self(), main_thread); }

/* After python -i, or at the prompt, the program goes on after an exception. */
static bool is_interactive(const struct oriel_python_api *python) {
    PyObject *flags = python->PySys_GetObject("flags");
    PyObject *inspect = flags ? python->PyObject_GetAttrString(flags, "inspect") : NULL;
    bool inspects = inspect && python->PyLong_AsUnsignedLong(inspect);
    python->Py_DecRef(inspect);
    return inspects || python->PySys_GetObject("ps1");
}

/* An audit hook, unlike a sys.excepthook, stays when the program installs a hook of its own. An
 * extension that only prints an error raises the same event, but does so below a running frame. */
static int audit(const char *event, PyObject *arguments, void *unused) {
    (void)unused;
    if (strcmp(event, "sys.excepthook") != 0) return 0;
    const struct oriel_python_api *python = oriel_python();
    if (!on_main_thread() || python->PyEval_GetFrame() || is_interactive(python)) return 0;
    bool interrupted = python->PyTuple_GetItem(arguments, 1) == *python->PyExc_KeyboardInterrupt;
    failed_ns = oriel_now_ns();
    failure_status = interrupted ? INTERRUPTED : EXIT_FAILURE;
    return 0;
}

static void add_audit_hook(const struct oriel_python_api *python, void *unused) {
    python->PySys_AddAuditHook(audit, unused);
}

void oriel_python_endings_start(void) {
    main_thread = pthread_self();
    oriel_python_run(add_audit_hook, NULL);
}

/* The main thread has printed the traceback by the time that it comes here. Python waits for the
 * other threads before it exits, so they end the job too, once it has had time to print. */
static void end_job_if_failed(void) {
    if (!failure_status || (!on_main_thread() && oriel_now_ns() - failed_ns < TRACEBACK_NS)) return;
    oriel_note((struct oriel_site){.routine = "python"}, "an uncaught exception ends the job");
    oriel_abort_job(failure_status);
}

static void look_for_frame(const struct oriel_python_api *python, void *found) {
    *(bool *)found = python->PyEval_GetFrame();
}

/* Whether the interpreter makes the call by itself, with no line of the program running. */
static bool is_after_last_line(const struct oriel_call *call) {
    if (!on_main_thread() || !oriel_is_shmem4py_caller(call->site.caller)) return false;
    bool has_frame = false;
    oriel_python_run(look_for_frame, &has_frame);
    return !has_frame;
}

static void hold_free(const struct oriel_heap_call *call) {
    struct held_free *held = oriel_allocate(1, sizeof *held);
    held->call = *call;
    *after_held = held;
    after_held = &held->next;
}

/* Another PE may have made the same frees earlier, and be waiting in one. */
static void perform_held_frees(void) {
    struct held_free *held = first_held;
    first_held = NULL;
    after_held = &first_held;
    for (struct held_free *next; held; held = next) {
        next = held->next;
        oriel_runtime.call_continue(&held->call.call);
        free(held);
    }
}

void oriel_python_endings_call(struct oriel_call *call) {
    struct oriel_heap_call *on_heap = (void *)call;
    struct oriel_finalize_call *finalize = (void *)call;
    if (call->kind == ORIEL_CALL_HEAP && on_heap->op == ORIEL_FREE && is_after_last_line(call)) {
        hold_free(on_heap);
        return;
    }
    if (oriel_awaited_by(call) == ORIEL_AWAITS_MEMBERS) end_job_if_failed();
    if (call->kind == ORIEL_CALL_FINALIZE && finalize->may_postpone && is_after_last_line(call)) {
        finalize->postponed = true;
        return;
    }
    if (on_main_thread() && first_held) perform_held_frees();
    oriel_runtime.call_continue(call);
}

bool oriel_python_endings_pause(struct oriel_wait *wait) {
    if (oriel_awaited_by(wait->call) == ORIEL_AWAITS_NETWORK) return false;
    end_job_if_failed();
    if (on_main_thread() && oriel_python_interrupt_is_stuck(wait)) {
        oriel_note((struct oriel_site){.routine = wait->call->site.routine},
                   "KeyboardInterrupt ends the job, since this call has not returned");
        oriel_abort_job(INTERRUPTED);
    }
    return false;
}
