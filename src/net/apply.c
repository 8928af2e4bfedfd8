#include "net/apply.h"

#include "base/hash.h"
#include "base/segments.h"
#include "direct/access.h"
#include "mpi-backend/rma.h"
#include "net/operation_records.h"

/* Where other PEs use MPI's atomics on a segment, its owner must too. One MPI call costs far more
 * than a record, so consecutive atomics of one kind are collected in this run, and `settle` applies
 * them together. */
static struct {
    struct oriel_record first;
    int count;
    size_t lowest, highest; /* of the offsets */
    size_t offsets[ORIEL_MAX_OWN_ATOMICS];
    _Alignas(uint64_t) char operands[ORIEL_MAX_OWN_ATOMICS * sizeof(uint64_t)];
    uint8_t by_offset[4 * ORIEL_MAX_OWN_ATOMICS]; /* a hash table: index + 1, or 0 */
} run;

static void settle(void) {
    oriel_direct_fence();
    if (run.count == 0) return;
    oriel_mpi_own_atomics(oriel_atomics_window(run.first.segment), oriel_job.pe, run.first.op,
                          run.first.size, run.count, run.offsets, run.operands);
    run.count = 0;
    memset(run.by_offset, 0, sizeof run.by_offset);
}

static bool joins_run(const struct oriel_record *record) {
    return run.count < ORIEL_MAX_OWN_ATOMICS && record->segment == run.first.segment &&
           record->op == run.first.op && record->size == run.first.size;
}

static void add_to_run(const struct oriel_record *record, uint64_t operand) {
    if (!joins_run(record)) settle();
    if (run.count == 0) run.first = *record;
    if (run.count == 0 || record->offset < run.lowest) run.lowest = record->offset;
    if (run.count == 0 || record->offset > run.highest) run.highest = record->offset;
    size_t at = oriel_hash_word(record->offset, 24) % sizeof run.by_offset;
    while (run.by_offset[at] && run.offsets[run.by_offset[at] - 1] != record->offset)
        at = (at + 1) % sizeof run.by_offset;
    if (run.by_offset[at]) { /* two operations on one word fold into one */
        char *earlier = run.operands + (size_t)(run.by_offset[at] - 1) * record->size;
        oriel_direct_post(earlier, record->op, record->size, operand);
        return;
    }
    run.offsets[run.count] = record->offset;
    oriel_store_bits(run.operands + (size_t)run.count * record->size, operand, record->size);
    run.by_offset[at] = (uint8_t)++run.count;
}

static char *address_of(const struct oriel_record *record) {
    return oriel_local_address((struct oriel_place){record->segment, record->offset});
}

static void apply_put(const struct oriel_record *record, struct oriel_reply *reply) {
    (void)reply;
    oriel_direct_copy(address_of(record), record + 1, record->data_bytes);
}

static void apply_strided_put(const struct oriel_record *record, struct oriel_reply *reply) {
    (void)reply;
    const struct oriel_shape *shape = (const void *)(record + 1);
    oriel_direct_copy_strided(address_of(record), shape->stride, (const char *)(shape + 1),
                              shape->block_bytes, shape->block_bytes, shape->blocks);
}

static void apply_get(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_get_request *get = (const void *)(record + 1);
    /* Programs expect a get to see their earlier atomics, even with no fence. */
    if (record->offset < run.highest + sizeof(uint64_t) && record->offset + get->bytes > run.lowest)
        settle();
    oriel_direct_copy(reply->next, address_of(record), get->bytes);
    reply->next += get->bytes;
}

static void complete_get(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_get_request *get = (const void *)(record + 1);
    oriel_direct_copy(get->dest, reply->next, get->bytes);
    reply->next += get->bytes;
}

static void apply_strided_get(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_shape *shape = (const void *)(record + 1);
    settle();
    oriel_direct_copy_strided(reply->next, shape->block_bytes, address_of(record), shape->stride,
                              shape->block_bytes, shape->blocks);
    reply->next += shape->blocks * shape->block_bytes;
}

static void complete_strided_get(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_strided_request *get = (const void *)(record + 1);
    size_t block_bytes = get->shape.block_bytes;
    oriel_direct_copy_strided(get->dest, get->dest_stride, reply->next, block_bytes, block_bytes,
                              get->shape.blocks);
    reply->next += get->shape.blocks * block_bytes;
}

static void apply_atomic(const struct oriel_record *record, struct oriel_reply *reply) {
    (void)reply;
    uint64_t operand = oriel_load_bits(record + 1, sizeof operand);
    if (oriel_segments[record->segment].cpu_atomics)
        oriel_direct_post(address_of(record), record->op, record->size, operand);
    else
        add_to_run(record, operand);
}

static void apply_fetch(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_fetch_request *fetch = (const void *)(record + 1);
    struct oriel_place place = {record->segment, record->offset};
    settle();
    uint64_t old =
        oriel_segments[place.segment].cpu_atomics
            ? oriel_direct_atomic(address_of(record), record->op, record->size, fetch->operand,
                                  fetch->compare)
            : oriel_mpi_own_fetch(place, record->op, record->size, fetch->operand, fetch->compare);
    oriel_store_bits(reply->next, old, record->size);
    reply->next += record->size;
}

static void complete_fetch(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_fetch_request *fetch = (const void *)(record + 1);
    oriel_direct_copy(fetch->dest, reply->next, record->size);
    reply->next += record->size;
}

static void apply_nothing(const struct oriel_record *record, struct oriel_reply *reply) {
    (void)record;
    (void)reply;
}

void oriel_apply_register(struct oriel_inbox *inbox) {
    static const struct oriel_record_kind kinds[] = {
        [ORIEL_RECORD_PUT] = {apply_put, NULL},
        [ORIEL_RECORD_GET] = {apply_get, complete_get},
        [ORIEL_RECORD_STRIDED_PUT] = {apply_strided_put, NULL},
        [ORIEL_RECORD_STRIDED_GET] = {apply_strided_get, complete_strided_get},
        [ORIEL_RECORD_ATOMIC] = {apply_atomic, NULL},
        [ORIEL_RECORD_FETCH] = {apply_fetch, complete_fetch},
        [ORIEL_RECORD_NOTHING] = {apply_nothing, NULL},
        [ORIEL_RECORD_HEARTBEAT] = {apply_nothing, NULL},
    };
    memcpy(inbox->kinds, kinds, sizeof kinds);
    inbox->settle = settle;
    inbox->background_kinds = 1U << ORIEL_RECORD_HEARTBEAT;
}
