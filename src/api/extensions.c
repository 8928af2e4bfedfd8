/* Small routines beyond the standard. */
#include "api/entry.h"
#include "base/clock.h"
#include "base/hooks.h"
#include "base/settings.h"

#include <shmemx.h>

double pshmemx_wtime(void) {
    oriel_not_portable(ORIEL_SITE, "the routine is an extension", "use clock_gettime");
    if (!oriel_settings.predict.given) return (double)oriel_now_ns() * 1e-9;
    struct oriel_event asked = {ORIEL_EVENT_SIMULATED_CLOCK, .clock.for_program = oriel_now_ns};
    return (double)oriel_hooks_notify(asked).clock.for_program() * 1e-9;
}
ORIEL_WEAK_TWIN(shmemx_wtime);

void pshmemx_team_split_color(shmem_team_t parent_team, int color, int key,
                              shmem_team_t *new_team) {
    oriel_not_portable(ORIEL_SITE, "the routine is an extension", "use shmem_team_split_strided");
    oriel_team_split_color(ORIEL_SITE, parent_team, color, key, new_team);
}
ORIEL_WEAK_TWIN(shmemx_team_split_color);

/* This file's last three routines have no effect unless a profiler listens. */
void pshmemx_region_begin(const char *name) {
    if (oriel_hooked)
        oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_REGION_BEGIN, .text = name});
}
ORIEL_WEAK_TWIN(shmemx_region_begin);

void pshmemx_region_end(void) {
    if (oriel_hooked) oriel_hooks_notify((struct oriel_event){.kind = ORIEL_EVENT_REGION_END});
}
ORIEL_WEAK_TWIN(shmemx_region_end);

void oriel_pcontrol(int level) {
    if (oriel_hooked) oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_CONTROL, .level = level});
}
