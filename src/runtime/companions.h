/* What the libraries that a program links beside liboriel may use of it: liboriel_tasks,
 * liboriel_mpi, liboriel_legacy and the code that `oshcc --check` adds. liboriel exports only
 * public names, so they reach it through these tables. Tools have another: see tools/interface.h.
 */
#ifndef ORIEL_RUNTIME_COMPANIONS_H
#define ORIEL_RUNTIME_COMPANIONS_H

#include "base/hooks.h"
#include "base/job.h"
#include "base/segments.h"
#include "base/settings.h"
#include "runtime/version.h"

/* A member without a comment is the runtime's oriel_* of the same name. */
struct oriel_core {
    const struct oriel_job *job;
    void *(*allocate)(size_t count, size_t size);

    /* For instrumented code: loads the checker, and tells it of the module. */
    void (*register_module)(struct oriel_module *module, bool present);

    /* For liboriel_mpi: start and end MPI for a user who calls it too. */
    int (*mpi_acquire)(int *argc, char ***argv, int required, int *provided);
    int (*mpi_release)(void);
    bool (*mpi_released)(void);

    /* The rest is for the task library. `run_poller` is to call each poller from then on. */
    void (*attach_tasks)(const struct oriel_hook *hook, bool (*can_suspend)(void),
                         bool (*run_poller)(bool (*poller)(void)));
    void (*call_continue)(struct oriel_call *call);
    bool (*hooks_pause)(struct oriel_wait *wait);
    void (*hooks_resume)(struct oriel_wait *wait);
    void (*hooks_polled)(const struct oriel_call *call);
    struct oriel_event (*hooks_notify)(struct oriel_event event);
    void (*fast_path_update)(void);

    const struct oriel_settings *settings;
    void (*fail)(struct oriel_site site, const char *format, ...)
        __attribute__((noreturn, format(printf, 2, 3)));
    void (*warn)(struct oriel_site site, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    void (*debug)(struct oriel_site site, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    void (*fail_not_running)(struct oriel_site site);

    struct oriel_context *default_context;
    struct oriel_group *(*world)(void);
    struct oriel_place (*require_symmetric)(struct oriel_site site, const char *argument,
                                            const void *address, size_t bytes,
                                            enum oriel_access access);
    struct oriel_context *(*context_create)(struct oriel_site site, struct oriel_group *group,
                                            long options);
    void (*condition_perform)(struct oriel_call *call);
    void (*route_order)(struct oriel_call *call);

    bool (*progress)(void);
    bool (*in_poller)(void);
    void (*check_long_wait)(const struct oriel_wait *wait);
    void (*adopt_thread)(bool runs_tasks);
    bool (*at_most_threads_run)(int count);
    uint64_t (*now_ns)(void);
    void (*sleep_ns)(uint64_t duration);
    uint64_t (*wait_prepare_sleep)(uint64_t idle_ns);
};

/* Ends the job unless `version` is the runtime's own ORIEL_INTERFACE_VERSION. */
__attribute__((visibility("default"))) const struct oriel_core *
shmemx_oriel_services(const char *version);

/* oriel_not_portable for liboriel_legacy, whose routines are all outside the standard. */
__attribute__((visibility("default"))) void
shmemx_oriel_not_portable(const char *routine, const void *caller, const char *advice);

#endif
