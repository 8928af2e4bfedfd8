#include "tools/check/memory/unwritten.h"

#include "base/hash.h"
#include "core/team.h"
#include "tools/check/chaos/chaos.h"
#include "tools/check/memory/load_use.h"
#include "tools/check/memory/objects.h"
#include "tools/check/report/report.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

/* Huge as an integer and as a real, so that a result that uses it is plainly wrong. */
#define PATTERN ((uint64_t)ORIEL_UNWRITTEN << 32 | ORIEL_UNWRITTEN)

enum {
    MOST_FILLED = 64 << 20, /* the rest of a large block may never need memory */
    FEW_LOOKS = 1 << 16,    /* by one line */
    LINE_BITS = 12,
    BLOCK_BITS = 8,
    FEW_ELEMENTS = 64,
    SMALL_BLOCK = 64 << 10,
    WORD = sizeof(uint32_t),
};

struct word {
    struct oriel_target target;
    oriel_type type;
};

void oriel_unwritten_fill(const struct oriel_heap_call *call, size_t old_bytes) {
    if (call->op == ORIEL_CALLOC || call->size <= old_bytes) return;
    const uint64_t pattern = PATTERN;
    char *block = call->result;
    size_t end = call->size;
    if (end - old_bytes > MOST_FILLED) {
        end = old_bytes + MOST_FILLED;
        oriel_unchecked("use of unwritten memory beyond a block's first 64 MiB: shmem_calloc "
                        "leaves none",
                        call->call.site.caller);
    }
    end += -end % sizeof pattern; /* the heap's granule has room for it */
    for (size_t at = old_bytes, bytes; at < end; at += bytes) {
        bytes = at % sizeof pattern || end - at < sizeof pattern ? 1 : sizeof pattern;
        if (bytes == 1)
            block[at] = ((const char *)&pattern)[at % sizeof pattern];
        else
            memcpy(block + at, &pattern, sizeof pattern);
    }
    oriel_tool_barrier(&call->call);
}

static const char *mapped(const struct word *word) {
    return word->target.pe == oriel_runtime.job->pe
               ? oriel_tool_address(word->target.place)
               : oriel_mapped_in(oriel_runtime.segments, word->target.place, word->target.pe);
}

static bool holds_pattern(const struct oriel_call *call, const struct word *word) {
    const char *address = mapped(word);
    size_t size = oriel_type_size(word->type);
    uint64_t value = 0, pattern = PATTERN;
    if (address && size == sizeof(uint32_t))
        return __atomic_load_n((const uint32_t *)address, __ATOMIC_RELAXED) == (uint32_t)pattern;
    if (address) return __atomic_load_n((const uint64_t *)address, __ATOMIC_RELAXED) == pattern;
    struct oriel_atomic fetch = {.call = *call,
                                 .target = word->target,
                                 .op = ORIEL_AMO_FETCH,
                                 .type = word->type,
                                 .fetch = &value};
    fetch.call.kind = ORIEL_CALL_ATOMIC;
    oriel_runtime.perform(&fetch.call);
    return !memcmp(&value, &pattern, size);
}

/* A line that reads many random words of 32 bits will meet the pattern by chance. So after its
 * first few reads, a neighbouring word must hold the pattern too. */
static bool is_unwritten(const struct oriel_call *call, struct word word) {
    static atomic_uint looks[1 << LINE_BITS];
    size_t size = oriel_type_size(word.type);
    if (size < WORD || word.target.place.offset % size) return false;
    atomic_uint *line = &looks[oriel_hash_word((uintptr_t)call->site.caller, LINE_BITS)];
    bool needs_neighbour = size == WORD && (*line >= FEW_LOOKS || (*line)++ >= FEW_LOOKS);
    if (!holds_pattern(call, &word)) return false;
    word.target.place.offset ^= WORD;
    return !needs_neighbour || holds_pattern(call, &word);
}

static struct copy {
    struct oriel_site site;
    struct oriel_place places[2];
} last_copy;
static pthread_mutex_t copy_mutex = PTHREAD_MUTEX_INITIALIZER;

void oriel_unwritten_note_copy(struct oriel_site site, struct oriel_place from,
                               struct oriel_place to) {
    pthread_mutex_lock(&copy_mutex);
    last_copy = (struct copy){site, {from, to}};
    pthread_mutex_unlock(&copy_mutex);
}

static bool is_in_block(struct oriel_place place, const struct oriel_block *block) {
    return place.segment == ORIEL_HEAP && place.offset - block->offset < block->bytes;
}

static char *advice_for(struct oriel_place place) {
    pthread_mutex_lock(&copy_mutex);
    struct copy copy = last_copy;
    pthread_mutex_unlock(&copy_mutex);
    struct oriel_block block;
    if (!copy.site.routine || !oriel_objects_block_around(place.offset, &block) ||
        !(is_in_block(copy.places[0], &block) || is_in_block(copy.places[1], &block)))
        return oriel_format("use shmem_calloc, or set it before a barrier");
    char *line = oriel_line_of(copy.site.caller);
    char *advice =
        oriel_format("dest and source may be swapped in %s at %s", copy.site.routine, line);
    free(line);
    return advice;
}

static void report(struct oriel_site site, const char *argument, int pe, struct oriel_place place) {
    if (oriel_already_reported_at(ORIEL_FINDING_UNINITIALIZED, site)) return;
    char *name = oriel_object_name(place), *advice = advice_for(place);
    oriel_report_at(ORIEL_FINDING_UNINITIALIZED, site,
                    "%s uses PE %d's copy of %s, which was never written: %s", argument, pe, name,
                    advice);
    free(name);
    free(advice);
}

/* Returns whether it has reported. */
static bool check_word(const struct oriel_call *call, const char *argument, struct word word) {
    if (!oriel_tool_in_heap(word.target.place) || !is_unwritten(call, word)) return false;
    /* This PE's own write may be on its way. */
    oriel_chaos_complete(call, word.target.context);
    oriel_tool_quiet(call, word.target.context);
    if (!holds_pattern(call, &word)) return false;
    report(call->site, argument, word.target.pe, word.target.place);
    return true;
}

static struct word own_word(struct oriel_place place, size_t at, size_t bytes) {
    place.offset += at;
    return (struct word){
        {.context = oriel_runtime.default_context, .pe = oriel_runtime.job->pe, .place = place},
        (oriel_type)bytes};
}

/* Programs often ignore the old value of a swap, and an AND with 0 only clears the word, so neither
 * counts as a use. */
static void check_atomic(const struct oriel_call *call, const char *argument,
                         const struct oriel_atomic *atomic) {
    if (atomic->op != ORIEL_AMO_SWAP && (atomic->op != ORIEL_AMO_AND || atomic->operand))
        check_word(call, argument, (struct word){atomic->target, atomic->type});
}

static void check_transfer(const struct oriel_transfer *transfer) {
    size_t size = transfer->element_bytes;
    if (transfer->signal) check_atomic(&transfer->call, "sig_addr", transfer->signal);
    if (transfer->direction == ORIEL_GET && transfer->blocks == 1 &&
        transfer->block_bytes == size && size <= sizeof(uint64_t))
        check_word(&transfer->call, "source", (struct word){transfer->target, (oriel_type)size});
}

static void check_condition(const struct oriel_condition *condition) {
    size_t size = oriel_type_size(condition->type);
    for (size_t i = 0; i < condition->count; i++)
        if (!(condition->status && condition->status[i]) &&
            check_word(&condition->call, condition->count > 1 ? "ivars" : "ivar",
                       own_word(condition->place, i * size, size)))
            return;
}

/* Eight bytes at a time, but not the padding of a long double. */
static void check_reduction(const struct oriel_collective *collective) {
    size_t size = oriel_type_size(collective->type), bytes = collective->count * size;
    size_t width =
        size == sizeof(uint32_t) && collective->count <= FEW_ELEMENTS ? size : sizeof(uint64_t);
    struct oriel_place place;
    if (!bytes || !oriel_runtime.locate(collective->source, bytes, ORIEL_READ, &place) ||
        !oriel_tool_in_heap(place))
        return;
    for (size_t at = 0; at + width <= bytes; at += size > width ? size : width) {
        const uint32_t low = (uint32_t)PATTERN;
        if (!memcmp((const char *)collective->source + at, &low, sizeof low) &&
            check_word(&collective->call, "source", own_word(place, at, width)))
            return;
    }
}

void oriel_unwritten_check(const struct oriel_call *call) {
    const struct oriel_atomic *atomic = (const void *)call;
    const struct oriel_lock_call *lock = (const void *)call;
    const struct oriel_collective *collective = (const void *)call;
    if (call->by_handler) return; /* which may not wait */
    switch (call->kind) {
    case ORIEL_CALL_ATOMIC:
        check_atomic(call, atomic->op == ORIEL_AMO_FETCH ? "source" : "dest", atomic);
        break;
    case ORIEL_CALL_TRANSFER: check_transfer((const void *)call); break;
    case ORIEL_CALL_CONDITION: check_condition((const void *)call); break;
    case ORIEL_CALL_LOCK: check_word(call, "lock", own_word(lock->place, 0, sizeof(long))); break;
    case ORIEL_CALL_COLLECTIVE:
        if (collective->op >= ORIEL_REDUCE) check_reduction(collective);
        break;
    default: break;
    }
}

static bool is_wholly_unwritten(const char *block, size_t bytes) {
    /* Remembers where a written word was last found in a block, so that a loop over the block does
     * not search it again. */
    static atomic_size_t hints[1 << BLOCK_BITS];
    atomic_size_t *hint = &hints[oriel_hash_word((uintptr_t)block, BLOCK_BITS)];
    size_t at = *hint;
    if (at < bytes && !oriel_looks_unwritten(block + at)) return false;
    for (at = 0; at < bytes && oriel_looks_unwritten(block + at);) at += WORD;
    *hint = at;
    return at >= bytes;
}

/* As for a call, a lone match may be chance. */
static bool may_be_chance(const char *block, size_t bytes, size_t at, bool first_access) {
    at -= at % WORD;
    if (at && oriel_looks_unwritten(block + at - WORD)) return false;
    if (at + WORD < bytes && oriel_looks_unwritten(block + at + WORD)) return false;
    return !first_access || bytes > SMALL_BLOCK;
}

/* A load may only copy the word, which is allowed. So it is reported only if nothing in its block
 * has been written, since nobody means to copy such a block. */
void oriel_unwritten_check_load(const struct oriel_memory_access *access, int pe,
                                struct oriel_place place) {
    const char *address = access->address;
    struct oriel_block block;
    if (access->writes || access->routine || access->bytes > sizeof(uint64_t) ||
        !oriel_tool_in_heap(place) || !oriel_looks_unwritten(address) ||
        !oriel_looks_unwritten(address + access->bytes - 1) ||
        !oriel_objects_block_around(place.offset, &block) || block.freed.routine)
        return;
    size_t at = place.offset - block.offset;
    struct oriel_site site = {"load", access->caller};
    if (at >= block.bytes || may_be_chance(address - at, block.bytes, at, !access->before[0]) ||
        oriel_already_reported_at(ORIEL_FINDING_UNINITIALIZED, site))
        return;
    if (is_wholly_unwritten(address - at, block.bytes) || oriel_load_is_used(access->caller))
        report(site, "the program", pe, place);
}
