/* The interface between the runtime and a tool, such as the checker or the profiler.
 *
 * A tool is a shared library that the runtime loads when a setting asks for it. It attaches a hook
 * (base/hooks.h), and from then on sees calls (base/call.h), waits (base/wait.h) and events
 * (base/events.h) as data. All that it needs of the runtime is in the table below. It links to none
 * of the runtime's own symbols, so it serves a program with a static liboriel too. */
#ifndef ORIEL_RUNTIME_TOOLS_INTERFACE_H
#define ORIEL_RUNTIME_TOOLS_INTERFACE_H

#include "base/errors.h"
#include "base/hooks.h"
#include "base/segments.h"
#include "base/settings.h"
#include "base/wait.h"
#include "platform/inspect.h"
#include "runtime/tools/port.h"
#include "runtime/version.h"

/* Nothing that a tool does through this table passes a hook as a call. Its waits do pass them, in
 * the name of the `call` that it gives. */
struct oriel_services {
    /* The job. The groups and the context are valid from ORIEL_EVENT_START. */
    const struct oriel_job *job;
    const struct oriel_settings *settings;
    const struct oriel_segment *segments; /* by enum oriel_segment_id */
    const struct oriel_relocated *relocated;
    struct oriel_group *world, *host;
    struct oriel_context *default_context;
    bool (*locate)(const void *address, size_t bytes, enum oriel_access access,
                   struct oriel_place *place);

    /* Calls. `perform` takes a transfer, an atomic, a fence or a quiet of the tool's own making. */
    void (*attach)(enum oriel_hook_slot slot, const struct oriel_hook *hook);
    struct oriel_event (*notify)(struct oriel_event event);
    void (*call_continue)(struct oriel_call *call);
    void (*perform)(struct oriel_call *call);
    enum oriel_route (*route_of)(const struct oriel_call *call);
    struct oriel_forwarding (*forwarding)(void); /* this thread's */

    /* Waits: see base/wait.h and base/progress.h. `wait` runs no handler and no task meanwhile. */
    void (*wait)(const struct oriel_call *call, oriel_ready_fn *ready, void *state);
    bool (*progress)(void);
    bool (*can_suspend)(void);
    uint64_t (*prepare_sleep)(uint64_t idle_ns);

    /* The threads that may run the program's code: see base/program_threads.h. */
    struct oriel_thread *(*program_threads)(size_t *count);

    /* Whether an active message of this PE's has yet to be handled, and whether its other
     * operations have arrived. A `mark` of 0 is set to stand for all that it has issued so far. */
    bool (*messages_in_flight)(void);
    bool (*operations_arrived)(uint64_t *mark);

    /* Collectives for the tool's own data: see collectives/select.h and host_memory.h. */
    void (*sync)(const struct oriel_call *call, struct oriel_group *group);
    void (*agree)(const struct oriel_call *call, struct oriel_group *group,
                  enum oriel_operator reduction, uint64_t *values, size_t count);
    void (*gather)(const struct oriel_call *call, struct oriel_group *group, void *all,
                   const void *mine, size_t bytes);
    void *(*host_memory)(const struct oriel_call *call, struct oriel_group *host, size_t bytes);

    /* Messages to the same tool on another PE. */
    struct oriel_port (*open_port)(const struct oriel_port_options *options);

    /* Errors and endings: see base/errors.h. */
    void (*say)(enum oriel_severity severity, struct oriel_site site, const char *text);
    void (*abort_job)(int status) __attribute__((noreturn));
    void (*flush_streams)(void);
};

/* Each tool library exports one of these, under the name ORIEL_TOOL_SYMBOL. */
struct oriel_tool {
    const char *version; /* its ORIEL_INTERFACE_VERSION */
    /* Runs once, `early` if liboriel itself is being loaded, and otherwise at any later time. */
    void (*load)(const struct oriel_services *services, bool early);
};

#define ORIEL_TOOL_SYMBOL "shmemx_oriel_tool"

#endif
