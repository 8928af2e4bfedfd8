#include "tools/check/report/whereabouts.h"

#include "platform/code_owner.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/names.h"
#include "tools/common/symbols/thread_stacks.h"

#include <stdlib.h>

/* The depth at which the program's own code begins, or the stack's depth if it has none. */
static size_t first_own_frame(const struct oriel_thread_stack *stack) {
    size_t at = 0;
    for (; at < stack->depth; at++) {
        const char *module = oriel_inspect_code(stack->return_addresses[at]).module;
        if (module[0] && !oriel_is_library_module(module)) break;
    }
    return at;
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
    struct oriel_thread_stack *stacks = oriel_thread_stacks(after_stack, &count);
    struct oriel_finding finding = {.kind = ORIEL_FINDING_TIMEOUT, .routine = routine};
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    fputs(cause, text);
    for (struct oriel_thread_stack *stack = stacks; count--; stack++) {
        size_t own = first_own_frame(stack);
        stack->is_helper = own == stack->depth && !stack->is_main;
        if (stack->is_helper) continue;
        char *name =
            stack->is_main ? oriel_format("the main thread") : oriel_format("thread %zu", shown);
        oriel_stack_id id = oriel_stack_of(stack->return_addresses + own, stack->depth - own);
        fprintf(text, "\n    PE %d: %s is", oriel_runtime.job->pe, name);
        if (own > 0 && id) print_routine(text, stack->return_addresses[own - 1]);
        char *line = oriel_stack_line(id);
        fprintf(text, " at %s", line);
        free(line);
        if (shown < ORIEL_MOST_SIDES)
            finding.sides[shown] = (struct oriel_side){oriel_runtime.job->pe, id, name};
        shown++;
    }
    fclose(text);
    oriel_report_only(&finding, report.bytes);
    free(report.bytes);
}
