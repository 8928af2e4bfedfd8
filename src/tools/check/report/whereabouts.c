#include "tools/check/report/whereabouts.h"

#include "platform/code_owner.h"
#include "tools/check/report/report.h"
#include "tools/common/python/interpreter.h"
#include "tools/common/python/stacks.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/names.h"
#include "tools/common/symbols/python_frames.h"
#include "tools/common/symbols/thread_stacks.h"

#include <stdlib.h>

/* The depth at which the program's own code begins, or the stack's depth if it has none. */
static size_t first_own_frame(const struct oriel_thread_stack *stack) {
    size_t at = 0;
    for (; at < stack->depth; at++) {
        const char *module = oriel_inspect_code(stack->return_addresses[at]).module;
        if (oriel_is_python_module(module)) break;
        if (module[0] && !oriel_is_library_module(module)) break;
    }
    return at;
}

static bool is_in_python(const struct oriel_thread_stack *stack, size_t at) {
    return oriel_is_python_module(oriel_inspect_code(stack->return_addresses[at]).module);
}

/* What the interpreter calls for itself, such as a wait for the GIL, tells the user nothing. */
static bool runs_interpreter(const struct oriel_thread_stack *stack, size_t own) {
    return own < stack->depth && is_in_python(stack, own) &&
           !oriel_is_shmem4py_caller(stack->return_addresses[own]);
}

/* The thread's line of Python, or NULL. */
static const void *python_stack_of(const struct oriel_thread_stack *stack) {
    if (stack->is_main && oriel_python() && !oriel_python()->Py_IsInitialized())
        return &oriel_python_exit_frame;
    return stack->depth ? oriel_python_thread_stack(stack->thread) : NULL;
}

/* A package such as NumPy starts threads too. */
static bool runs_program(const struct oriel_thread_stack *stack, size_t own) {
    return stack->is_main || python_stack_of(stack) ||
           (own < stack->depth && !is_in_python(stack, own));
}

/* The routine that the program has called, unless that has ended in a tail call. */
static void print_routine(FILE *text, const void *return_address) {
    const char *name = oriel_exported_function_at(return_address);
    if (!name) return;
    if (!strncmp(name, "pshmem", strlen("pshmem")) || !strncmp(name, "PMPI", strlen("PMPI")))
        name++;
    char *readable = oriel_source_name(name);
    fprintf(text, " in %s", readable);
    free(readable);
}

static void (*hold_thread)(const atomic_bool *is_helper);

static void after_stack(const struct oriel_thread_stack *own) { hold_thread(&own->is_helper); }

void oriel_report_whereabouts(const char *routine, const char *cause,
                              void (*hold)(const atomic_bool *is_helper)) {
    hold_thread = hold;
    size_t count, shown = 0;
    oriel_python_threads_note();
    struct oriel_thread_stack *stacks = oriel_thread_stacks(after_stack, &count);
    struct oriel_finding finding = {.kind = ORIEL_FINDING_TIMEOUT, .routine = routine};
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    fputs(cause, text);
    for (struct oriel_thread_stack *stack = stacks; count--; stack++) {
        size_t own = first_own_frame(stack);
        stack->is_helper = !runs_program(stack, own);
        if (stack->is_helper) continue;
        char *name =
            stack->is_main ? oriel_format("the main thread") : oriel_format("thread %zu", shown);
        oriel_stack_id id = oriel_stack_through_python(stack->return_addresses + own,
                                                       stack->depth - own, python_stack_of(stack));
        fprintf(text, "\n    PE %d: %s is", oriel_runtime.job->pe, name);
        if (own > 0 && id && !runs_interpreter(stack, own))
            print_routine(text, stack->return_addresses[own - 1]);
        char *line = oriel_stack_line(id);
        fprintf(text, " at %s", line);
        free(line);
        if (shown < ORIEL_MOST_SIDES)
            finding.sides[shown] =
                (struct oriel_side){.pe = oriel_runtime.job->pe, .stack = id, .role = name};
        shown++;
    }
    fclose(text);
    oriel_report_only(&finding, report.bytes);
    free(report.bytes);
}
