#include "contexts/atomic_run.h"

#include "base/job.h"
#include "direct/access.h"

static int first_window(const struct oriel_record *record) {
    return record->segment == ORIEL_GLOBALS ? ORIEL_GLOBALS_WINDOW : ORIEL_HEAP_WINDOW;
}

void oriel_atomic_apply_fetching(const struct oriel_record *record, void *old) {
    const uint64_t *operands = (const void *)(record + 1);
    oriel_mpi_atomic(first_window(record), oriel_job.pe, record->offset, record->op, record->size,
                     &operands[0], &operands[1], old);
    oriel_mpi_flush(first_window(record), oriel_job.pe);
}

void oriel_atomic_run_start(struct oriel_atomic_run *run) {
    run->count = 0;
    memset(run->entries, 0, sizeof run->entries);
}

void oriel_atomic_run_apply(struct oriel_atomic_run *run) {
    if (run->count == 0) return;
    oriel_mpi_own_atomics(first_window(&run->first), oriel_job.pe, run->first.op, run->first.size,
                          run->count, run->offsets, run->operands);
    oriel_atomic_run_start(run);
}

static bool can_join(const struct oriel_atomic_run *run, const struct oriel_record *record) {
    return run->count < ORIEL_MAX_OWN_ATOMICS && record->segment == run->first.segment &&
           record->op == run->first.op && record->size == run->first.size;
}

void oriel_atomic_run_add(struct oriel_atomic_run *run, const struct oriel_record *record) {
    if (run->count > 0 && !can_join(run, record)) oriel_atomic_run_apply(run);
    if (run->count == 0) run->first = *record;
    uint64_t operand = oriel_load_bits(record + 1, sizeof operand);
    size_t at = (record->offset * 0x9e3779b97f4a7c15 >> 40) % sizeof run->entries;
    while (run->entries[at] && run->offsets[run->entries[at] - 1] != record->offset)
        at = (at + 1) % sizeof run->entries;
    if (run->entries[at]) { /* two operations on one word fold into one */
        char *earlier = run->operands + (size_t)(run->entries[at] - 1) * record->size;
        oriel_direct_post(earlier, record->op, record->size, operand);
        return;
    }
    run->offsets[run->count] = record->offset;
    oriel_store_bits(run->operands + (size_t)run->count * record->size, operand, record->size);
    run->entries[at] = (uint8_t)++run->count;
}
