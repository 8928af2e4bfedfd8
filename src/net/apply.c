#include "net/apply.h"

#include "base/hash.h"
#include "base/segments.h"
#include "direct/access.h"
#include "mpi-backend/rma.h"
#include "net/hosts.h"
#include "net/operation_records.h"

/* Where other PEs use MPI's atomics on a segment, its owner must too. One MPI call costs far more
 * than a record, so consecutive atomics of one kind are collected in this run, and `settle` applies
 * them together. */
static struct {
    struct oriel_word_record first;
    int count;
    size_t lowest, highest; /* of the offsets */
    size_t offsets[ORIEL_MAX_OWN_ATOMICS];
    _Alignas(uint64_t) char operands[ORIEL_MAX_OWN_ATOMICS * sizeof(uint64_t)];
    uint8_t by_offset[4 * ORIEL_MAX_OWN_ATOMICS]; /* a hash table: index + 1, or 0 */
} run;

static size_t size_of(const struct oriel_word_record *word) { return (size_t)1 << word->log_size; }

static void settle(void) {
    oriel_direct_fence();
    if (run.count == 0) return;
    oriel_mpi_own_atomics(oriel_atomics_window(run.first.segment), oriel_job.pe, run.first.action,
                          size_of(&run.first), run.count, run.offsets, run.operands);
    run.count = 0;
    memset(run.by_offset, 0, sizeof run.by_offset);
}

static bool joins_run(const struct oriel_word_record *word) {
    return run.count < ORIEL_MAX_OWN_ATOMICS && word->segment == run.first.segment &&
           word->action == run.first.action && word->log_size == run.first.log_size;
}

static void add_to_run(const struct oriel_word_record *word) {
    size_t offset = word->offset, size = size_of(word);
    /* Folding two sums of reals into one would round them differently. */
    if (!joins_run(word) || word->action == ORIEL_AMO_ADD_REAL) settle();
    if (run.count == 0) run.first = *word;
    if (run.count == 0 || offset < run.lowest) run.lowest = offset;
    if (run.count == 0 || offset > run.highest) run.highest = offset;
    size_t at = oriel_hash_word(offset, 24) % sizeof run.by_offset;
    while (run.by_offset[at] && run.offsets[run.by_offset[at] - 1] != offset)
        at = (at + 1) % sizeof run.by_offset;
    if (run.by_offset[at]) { /* two operations on one word fold into one */
        char *earlier = run.operands + (size_t)(run.by_offset[at] - 1) * size;
        oriel_direct_post(earlier, word->action, size, word->operand);
        return;
    }
    run.offsets[run.count] = offset;
    oriel_store_bits(run.operands + (size_t)run.count * size, word->operand, size);
    run.by_offset[at] = (uint8_t)++run.count;
}

/* Programs expect a get to see their earlier atomics, even with no fence. */
static void settle_before_get(size_t offset, size_t bytes) {
    if (run.count > 0 && offset < run.highest + sizeof(uint64_t) && offset + bytes > run.lowest)
        settle();
}

static char *address_of(const struct oriel_record *record) {
    return oriel_hosts.bases[record->mate][record->segment] + record->offset;
}

static char *address_of_word(const struct oriel_word_record *word) {
    return oriel_hosts.bases[word->mate][word->segment] + (size_t)word->offset;
}

ORIEL_INLINE void apply_word(const struct oriel_word_record *word, struct oriel_reply *reply) {
    char *address = address_of_word(word);
    size_t size = size_of(word);
    if (word->action == ORIEL_WORD_PUT) {
        oriel_direct_copy_word(address, &word->operand, size);
    } else if (word->action == ORIEL_WORD_GET) {
        settle_before_get(word->offset, size);
        oriel_direct_copy_word(reply->next, address, size);
        reply->next += size;
    } else if (oriel_segments[word->segment].cpu_atomics) {
        oriel_direct_post(address, word->action, size, word->operand);
    } else {
        add_to_run(word);
    }
}

/* The CPU does not run ahead of an atomic, so each would pay for its own cache miss. This loop
 * therefore fetches the words of later records early. */
static const void *apply_words(const struct oriel_word_record *word, const void *end,
                               struct oriel_reply *reply) {
    enum { LOOK_AHEAD = 12 };
    const struct oriel_word_record *ahead = word + 1;
    do {
        for (; ahead < word + LOOK_AHEAD && (const void *)ahead < end &&
               ahead->kind == ORIEL_WORD_KIND && !ahead->after_fence;
             ahead++)
            __builtin_prefetch(address_of_word(ahead));
        apply_word(word, reply);
    } while (++word < ahead);
    return word;
}

static void complete_word(const struct oriel_record *record, struct oriel_reply *reply) {
    const struct oriel_word_record *word = (const void *)record;
    if (word->action != ORIEL_WORD_GET) return;
    oriel_direct_copy_word((void *)(uintptr_t)word->operand, reply->next, size_of(word));
    reply->next += size_of(word);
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
    settle_before_get(record->offset, get->bytes);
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
        [ORIEL_WORD_KIND] = {NULL, complete_word},
        [ORIEL_RECORD_FETCH] = {apply_fetch, complete_fetch},
        [ORIEL_RECORD_NOTHING] = {apply_nothing, NULL},
        [ORIEL_RECORD_HEARTBEAT] = {apply_nothing, NULL},
    };
    memcpy(inbox->kinds, kinds, sizeof kinds);
    inbox->settle = settle;
    inbox->apply_words = apply_words;
    inbox->background_kinds = 1U << ORIEL_RECORD_HEARTBEAT;
}
