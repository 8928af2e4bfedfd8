/* Finds uses of symmetric heap memory that was never written. New blocks are filled with a pattern,
 * and a call or a load that acts on a word's value is reported if the word still holds it. So any
 * write counts, whoever makes it. Merely copying such memory is not reported. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_UNWRITTEN_H
#define ORIEL_TOOLS_CHECK_MEMORY_UNWRITTEN_H

#include "base/call.h"
#include "tools/check/instrumented_module.h"

/* Collective, after an allocation that has succeeded and kept `old_bytes`. */
void oriel_unwritten_fill(const struct oriel_heap_call *call, size_t old_bytes);

/* A call has copied unwritten memory over data. A later report about either block names that call,
 * since clearing the block would only hide the fault. */
void oriel_unwritten_note_copy(struct oriel_site site, struct oriel_place from,
                               struct oriel_place to);

/* Before the call is performed. */
void oriel_unwritten_check(const struct oriel_call *call);

/* After the race detector has seen an access of instrumented code. */
void oriel_unwritten_check_load(const struct oriel_memory_access *access, int pe,
                                struct oriel_place place);

#endif
