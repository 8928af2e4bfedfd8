/* What a Python program needs of Oriel, checked or not: that its endings end the job as a C
 * program's do, and that its output is not lost when they do. The runtime loads this tool into any
 * Python process. It only listens to events, unless shmem4py has started OpenSHMEM. */
#include "tools/common/python/interpreter.h"
#include "tools/common/runtime.h"
#include "tools/python/endings.h"
#include "tools/python/output.h"

static bool started; /* and stays so if the program initializes again */

static void on_event(struct oriel_event *event);

static void start(void) {
    static const struct oriel_hook hook = {
        .call = oriel_python_endings_call, .pause = oriel_python_endings_pause, .event = on_event};
    if (started) return;
    started = true;
    oriel_python_endings_start();
    oriel_python_output_start();
    oriel_runtime.attach(ORIEL_HOOK_PYTHON, &hook);
}

static void on_event(struct oriel_event *event) {
    if (event->kind == ORIEL_EVENT_START && oriel_is_shmem4py_caller(event->site.caller)) start();
    if (event->kind == ORIEL_EVENT_EXIT && event->status != 0 && started)
        oriel_python_output_deliver();
}

static void load(const struct oriel_services *services, bool early) {
    (void)early;
    static const struct oriel_hook listener = {.event = on_event};
    oriel_runtime = *services;
    oriel_runtime.attach(ORIEL_HOOK_PYTHON, &listener);
}

__attribute__((visibility("default")))
const struct oriel_tool shmemx_oriel_tool = {ORIEL_INTERFACE_VERSION, load};
