#include "direct/fast_path.h"

#include "core/hooks.h"

unsigned oriel_fast_pes;

void oriel_fast_path_update(void) {
    bool open = oriel_job.phase == ORIEL_RUNNING && oriel_job.wholly_direct &&
                !oriel_hooks_see_every_call();
    oriel_fast_pes = open ? (unsigned)oriel_job.npes : 0;
}
