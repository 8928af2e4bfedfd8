/* Small puts, gets and atomics on the short path into a batch (net/batch.h). Each function returns
 * false if the caller must use net/operations.h instead. */
#ifndef ORIEL_NET_SHORT_OPERATIONS_H
#define ORIEL_NET_SHORT_OPERATIONS_H

#include "direct/access.h"
#include "net/batch.h"
#include "net/operation_records.h"

ORIEL_INLINE bool oriel_operations_short_word(struct oriel_stream *stream, int pe,
                                              struct oriel_word_record word, size_t reply_bytes,
                                              enum oriel_applier applier) {
    struct oriel_batch *batch = oriel_batch_reserve(stream, pe, sizeof word, reply_bytes, applier);
    if (!batch) return false;
    word.mate = oriel_batch_mate(batch, pe);
    *(struct oriel_word_record *)oriel_batch_end(batch) = word;
    oriel_batch_commit(batch, sizeof word, reply_bytes);
    return true;
}

ORIEL_INLINE bool oriel_operations_short_record(struct oriel_stream *stream, int pe,
                                                struct oriel_record record, const void *data,
                                                size_t reply_bytes) {
    size_t bytes = oriel_record_bytes(record.data_bytes);
    struct oriel_batch *batch =
        oriel_batch_reserve(stream, pe, bytes, reply_bytes, ORIEL_BY_ANY_MATE);
    if (!batch) return false;
    record.mate = oriel_batch_mate(batch, pe);
    oriel_record_write(oriel_batch_end(batch), record, data);
    oriel_batch_commit(batch, bytes, reply_bytes);
    return true;
}

ORIEL_INLINE bool oriel_operations_short_put(struct oriel_stream *stream,
                                             const struct oriel_target *target, const void *source,
                                             size_t bytes) {
    if (oriel_is_word(bytes))
        return oriel_operations_short_word(
            stream, target->pe, oriel_word_put(target->place, source, bytes), 0, ORIEL_BY_ANY_MATE);
    return bytes > 0 && bytes <= ORIEL_SMALL_TRANSFER &&
           oriel_operations_short_record(stream, target->pe,
                                         oriel_record_on(ORIEL_RECORD_PUT, target->place, bytes),
                                         source, 0);
}

ORIEL_INLINE bool oriel_operations_short_get(struct oriel_stream *stream,
                                             const struct oriel_target *target, void *dest,
                                             size_t bytes) {
    if (oriel_is_word(bytes))
        return oriel_operations_short_word(stream, target->pe,
                                           oriel_word_get(target->place, dest, bytes), bytes,
                                           ORIEL_BY_ANY_MATE);
    struct oriel_get_request get = {dest, bytes};
    return bytes > 0 && bytes <= ORIEL_SMALL_TRANSFER &&
           oriel_operations_short_record(
               stream, target->pe, oriel_record_on(ORIEL_RECORD_GET, target->place, sizeof get),
               &get, bytes);
}

ORIEL_INLINE bool oriel_operations_short_post(struct oriel_stream *stream,
                                              const struct oriel_target *target, enum oriel_amo op,
                                              size_t size, uint64_t operand) {
    return oriel_operations_short_word(
        stream, target->pe, oriel_word_on(target->place, op, size, operand), 0,
        oriel_segments[target->place.segment].cpu_atomics ? ORIEL_BY_ANY_MATE : ORIEL_BY_TARGET);
}

#endif
