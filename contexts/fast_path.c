#include "contexts/fast_path.h"

#include "base/hooks.h"

unsigned oriel_fast_pes;
size_t oriel_fast_short_limit;

void oriel_fast_path_update(void) {
    bool open =
        oriel_job.phase == ORIEL_RUNNING && !oriel_job.polls_mpi && !oriel_hooks_see_every_call();
    size_t heap_size = oriel_segments[ORIEL_HEAP].size;
    oriel_fast_short_limit = heap_size < ORIEL_SHORT_BYTES ? 0 : heap_size - ORIEL_SHORT_BYTES + 1;
    oriel_fast_pes = open ? (unsigned)oriel_job.npes : 0;
}
