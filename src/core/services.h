/* What Oriel's companion libraries may use of the core. The shared library exports only public
 * names, so they reach it through this table, which is private to one release. */
#ifndef ORIEL_CORE_SERVICES_H
#define ORIEL_CORE_SERVICES_H

#include "core/hooks.h"
#include "core/job.h"
#include "core/settings.h"

struct oriel_services {
    const struct oriel_job *job;
    const struct oriel_settings *settings;
    void (*fail)(struct oriel_site site, const char *format, ...)
        __attribute__((noreturn, format(printf, 2, 3)));
    void (*attach)(enum oriel_hook_slot slot, const struct oriel_hook *hook);
    void (*call_continue)(struct oriel_call *call);
    bool (*progress)(void);
    /* Start and end MPI for a user who calls it too. */
    int (*mpi_acquire)(int *argc, char ***argv, int required, int *provided);
    int (*mpi_release)(void);
    bool (*mpi_released)(void);
};

/* Ends the job unless `version` is the core's own ORIEL_VERSION. */
__attribute__((visibility("default"))) const struct oriel_services *
shmemx_oriel_services(const char *version);

#endif
