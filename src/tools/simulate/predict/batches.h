/* A model of the channel. Each context has a bin for each host, and net/aggregate.c decides when
 * its records leave, as it does in a real job. Each function takes the caller's clock, and adds the
 * CPU time that the caller spends. */
#ifndef ORIEL_TOOLS_SIMULATE_PREDICT_BATCHES_H
#define ORIEL_TOOLS_SIMULATE_PREDICT_BATCHES_H

#include "net/channel.h"

struct oriel_simulated_record {
    const struct oriel_context *context;
    int pe;
    size_t bytes, reply_bytes;
    enum oriel_urgency urgency;
};

/* Returns when the target will have applied the record, if it leaves at once. */
uint64_t oriel_batches_add(const struct oriel_simulated_record *record, uint64_t *now_ns);

/* Notes that a quiet of the context must last until then, for an operation on `pe`. */
void oriel_batches_note_completion(const struct oriel_context *context, int pe, uint64_t done_ns);

void oriel_batches_fence(const struct oriel_context *context);

/* Sends all buffered records, as any wait does. */
void oriel_batches_send_all(uint64_t *now_ns);

/* When the context's operations on `pe` will be complete. NULL and -1 stand for all. */
uint64_t oriel_batches_quiet(const struct oriel_context *context, int pe, uint64_t now_ns);

/* The context is destroyed. NULL stands for all. */
void oriel_batches_forget(const struct oriel_context *context);

#endif
