#include "tools/check/suspicious/swapped_buffers.h"

#include "tools/check/memory/objects.h"
#include "tools/check/memory/unwritten.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

enum { COMPARED_WORDS = 256, REMEMBERED_DESTS = 64, WORD = sizeof(uint32_t) };

enum content {
    UNWRITTEN,
    ZEROS,
    MARKS,
    DATA
}; /* MARKS: one negative value throughout, such as -1 */

/* The program's other threads, or other PEs, may be writing it. */
__attribute__((no_sanitize("address", "thread"))) static enum content content_of(const void *start,
                                                                                 size_t words) {
    size_t unwritten = 0, zeros = 0, repeats = 0;
    const volatile uint32_t *first = start;
    for (const volatile uint32_t *word = first; word < first + words; word++) {
        repeats += *word == first[(word - first) % 2];
        unwritten += *word == ORIEL_UNWRITTEN;
        zeros += *word == 0;
    }
    if (unwritten + zeros == words) return zeros ? ZEROS : UNWRITTEN;
    return repeats == words && first[words - 1] > INT32_MAX ? MARKS : DATA;
}

static enum content remote_content(const struct oriel_transfer *transfer, size_t words) {
    uint32_t copy[COMPARED_WORDS];
    struct oriel_transfer get = *transfer;
    get.mode = ORIEL_BLOCKING;
    get.local = copy;
    get.block_bytes = get.local_stride = get.remote_stride = words * WORD;
    oriel_runtime.perform(&get.call);
    return content_of(copy, words);
}

static bool can_be_compared(const struct oriel_typed_buffer *buffer, size_t words) {
    return buffer->address && (uintptr_t)buffer->address % WORD == 0 &&
           oriel_runtime.locate(buffer->address, words * WORD, ORIEL_WRITE,
                                &(struct oriel_place){0});
}

/* Zeros are often data. But a whole array that is zero on both PEs is not worth fetching over an
 * array of the same size that holds something. */
static bool fetches_blank_array(const struct oriel_typed_call *typed) {
    size_t bytes = oriel_typed_call_bytes(typed);
    return bytes <= COMPARED_WORDS * WORD && typed->count > 1 &&
           typed->source.object.type.kind == ORIEL_DATA_ARRAY &&
           typed->source.object.type.bytes == bytes && typed->dest.object.type.bytes == bytes;
}

/* What an earlier transfer has left in a buffer is there to be overwritten. */
static bool is_new_dest(const void *dest) {
    static const void *_Atomic dests[REMEMBERED_DESTS];
    static atomic_size_t count;
    for (size_t i = 0; i < REMEMBERED_DESTS; i++)
        if (dests[i] == dest) return false;
    dests[count++ % REMEMBERED_DESTS] = dest;
    return true;
}

void oriel_swapped_buffers_check(const struct oriel_typed_call *typed) {
    const struct oriel_transfer *transfer = (const void *)typed->call;
    bool put = transfer->direction == ORIEL_PUT;
    size_t words = oriel_typed_call_bytes(typed) / WORD;
    if (words > COMPARED_WORDS) words = COMPARED_WORDS;
    if (!words || typed->has_gaps || typed->call->by_handler ||
        !can_be_compared(&typed->dest, words) || !can_be_compared(&typed->source, words))
        return;
    enum content source = content_of(typed->source.address, words);
    bool is_new = is_new_dest(typed->dest.address);
    bool is_blank =
        source == UNWRITTEN || (source == ZEROS && !put && is_new && fetches_blank_array(typed));
    if (!is_blank || content_of(typed->dest.address, words) != DATA ||
        (!put && remote_content(transfer, words) != source))
        return;
    struct oriel_place from, to;
    oriel_runtime.locate(typed->source.address, 1, ORIEL_READ, &from);
    oriel_runtime.locate(typed->dest.address, 1, ORIEL_READ, &to);
    char *from_name = oriel_argument_name(from), *to_name = oriel_argument_name(to);
    oriel_unwritten_note_copy(typed->call->site, from, to);
    oriel_report_suspicious(typed->call->site,
                            "In a put and in a get, dest comes first and source second. If they "
                            "are swapped, exchange them.",
                            "this copies %s, which %s, over %s, which holds data", from_name,
                            source == ZEROS ? "is all zeros" : "was never written", to_name);
    free(from_name);
    free(to_name);
}
