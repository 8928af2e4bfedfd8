#include "contexts/fast_path.h"

#include "base/hooks.h"

struct oriel_fast_pes oriel_fast_pes;
size_t oriel_fast_short_limit;

/* Other threads may read the bounds meanwhile. While the library runs, old and new are both right.
 */
__attribute__((no_sanitize("thread"))) void oriel_fast_path_update(void) {
    const struct oriel_segment *heap = &oriel_segments[ORIEL_HEAP];
    const struct oriel_segment *globals = &oriel_segments[ORIEL_GLOBALS];
    /* With no progress thread, a loop of calls must poll MPI, which the fast path never does. */
    bool open = oriel_job.phase == ORIEL_RUNNING && heap->reach && globals->reach &&
                (oriel_job.served || !oriel_job.polls_mpi) && !oriel_hooks_see_every_call();
    oriel_fast_short_limit =
        heap->size < ORIEL_SHORT_BYTES ? 0 : heap->size - ORIEL_SHORT_BYTES + 1;
    unsigned pes = open ? (unsigned)oriel_job.npes : 0;
    oriel_fast_pes = (struct oriel_fast_pes){
        .all_mapped = heap->mapped_by_all && globals->mapped_by_all ? pes : 0,
        .transfers = pes,
        .atomics = heap->cpu_atomics && globals->cpu_atomics ? pes : 0,
    };
}
