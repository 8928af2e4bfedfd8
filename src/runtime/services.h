/* What Oriel's companion libraries may use of the core. The shared library exports only public
 * names, so they reach it through this table, which is private to one release. */
#ifndef ORIEL_RUNTIME_SERVICES_H
#define ORIEL_RUNTIME_SERVICES_H

#include "base/hooks.h"
#include "base/job.h"
#include "base/segments.h"
#include "base/settings.h"
#include "tools/check/instrumented_module.h"
#include "tools/common/symbols/lines.h"

struct oriel_services {
    const struct oriel_job *job;
    const struct oriel_settings *settings;
    void (*fail)(struct oriel_site site, const char *format, ...)
        __attribute__((noreturn, format(printf, 2, 3)));
    void (*attach)(enum oriel_hook_slot slot, const struct oriel_hook *hook);
    void (*call_continue)(struct oriel_call *call);
    bool (*progress)(void);
    void (*register_module)(struct oriel_module *module, bool present);
    void (*adopt_thread)(bool runs_tasks);
    /* Start and end MPI for a user who calls it too. */
    int (*mpi_acquire)(int *argc, char ***argv, int required, int *provided);
    int (*mpi_release)(void);
    bool (*mpi_released)(void);

    /* For the task library. Each is the core's oriel_* of the same name. */
    bool (*hooks_pause)(struct oriel_wait *wait);
    void (*hooks_resume)(struct oriel_wait *wait);
    void (*hooks_polled)(const struct oriel_call *call);
    void (*submit_to_checker)(struct oriel_call *call);
    struct oriel_context *default_context;
    void (*warn)(struct oriel_site site, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    void (*debug)(struct oriel_site site, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    void (*fail_not_running)(struct oriel_site site);
    void *(*allocate)(size_t count, size_t size);
    struct oriel_place (*require_symmetric)(struct oriel_site site, const char *argument,
                                            const void *address, size_t bytes,
                                            enum oriel_access access);
    struct oriel_group *(*world)(void);
    struct oriel_context *(*context_create)(struct oriel_site site, struct oriel_group *group,
                                            long options);
    void (*condition_perform)(struct oriel_call *call);
    void (*route_order)(struct oriel_call *call);
    void (*fast_path_update)(void);
    bool (*in_poller)(void);
    bool (*hook_is_attached)(enum oriel_hook_slot slot);
    void (*check_long_wait)(const struct oriel_wait *wait);
    bool (*at_most_threads_run)(int count);
    uint64_t (*now_ns)(void);
    void (*sleep_ns)(uint64_t duration);
    uint64_t (*wait_prepare_sleep)(uint64_t idle_ns);
    const struct oriel_thread_hooks *(*modules_thread_hooks)(void);

    /* For the profiler. */
    const _Atomic bool *hooks_call_concurrently;
    char **(*command)(void);
    enum oriel_route (*route_of)(const struct oriel_call *call);
    bool (*locate)(const void *address, size_t bytes, enum oriel_access access,
                   struct oriel_place *place);
    void (*stack_homes)(const void *caller, const void *const **homes, size_t count);
    struct oriel_code (*inspect_code)(const void *address);
    void (*look_up_codes)(const struct oriel_code *codes, size_t count);
    const struct oriel_frame *(*code_frames)(struct oriel_code code, size_t *count);
    uint64_t (*profiling_origin)(const struct oriel_call *call, uint64_t (*clock)(void));
    bool (*profiling_pass)(enum oriel_direction direction, void *data, size_t bytes, int pe,
                           uint64_t deadline_ns);
};

_Static_assert(offsetof(struct oriel_services, register_module) == 6 * sizeof(void *),
               "programs from oshcc --check have this offset built in");

/* Ends the job unless `version` is the core's own ORIEL_VERSION. */
__attribute__((visibility("default"))) const struct oriel_services *
shmemx_oriel_services(const char *version);

#endif
