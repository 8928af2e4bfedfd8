/* Call stacks, each kept once in a table that a host's PEs share. An id is a hash of the frames as
 * files and offsets, so it means the same on every PE. Any thread or task may call these. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_CALL_STACK_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_CALL_STACK_H

#include "base/call.h"
#include "tools/common/symbols/inspect.h"

typedef uint64_t oriel_stack_id; /* 0 for none */

enum { ORIEL_STACK_DEPTH = 48, ORIEL_PACKED_STACK_BYTES = 2048 };

/* Collective over the host, and only once. */
void oriel_call_stacks_start(const struct oriel_call *call);

/* This thread's stack from the return address `caller` outwards, or that frame alone if another
 * thread made the call. A stack that the thread has seen before costs a load for each frame. */
oriel_stack_id oriel_stack_capture(const void *caller);

/* Where this thread's stack holds the return addresses after `caller`, up to the program's
 * outermost. Returns their number. `most` is at most ORIEL_STACK_DEPTH - 2. */
size_t oriel_stack_homes(const void *caller, const void *const **homes, size_t most);

/* From return addresses, innermost first. A Python frame brings its callers, and ends the list. */
oriel_stack_id oriel_stack_of(const void *const *addresses, size_t count);

/* Innermost first. Returns 0 for a stack that this host does not know. */
size_t oriel_stack_code(oriel_stack_id stack, struct oriel_code code[ORIEL_STACK_DEPTH]);

/* To take a stack to another host, send these bytes there once. NULL if the stack is unknown. */
const void *oriel_stack_pack(oriel_stack_id stack, size_t *bytes);
oriel_stack_id oriel_stack_unpack(const void *packed, size_t bytes);

#endif
