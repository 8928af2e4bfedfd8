/* A tool's view of the runtime: its copy of the table of services, and shorthands for it. */
#ifndef ORIEL_TOOLS_COMMON_RUNTIME_H
#define ORIEL_TOOLS_COMMON_RUNTIME_H

#include "base/spin_lock.h"
#include "runtime/tools/interface.h"

/* Each tool fills in its own when it is loaded. */
extern __attribute__((visibility("hidden"))) struct oriel_services oriel_runtime;

/* Tools can run together, so their ports differ. */
enum { ORIEL_PORT_PROFILE, ORIEL_PORT_DEADLOCK, ORIEL_PORT_RACES, ORIEL_PORT_TRAILS };

/* Completes all that was issued on the context. */
void oriel_tool_quiet(const struct oriel_call *call, struct oriel_context *context);

/* Collective: a barrier of all PEs, which first completes the default context's operations. */
void oriel_tool_barrier(const struct oriel_call *call);

/* Collective: whether `mine` is true on every PE. */
bool oriel_tool_all_agree(const struct oriel_call *call, bool mine);

/* The PEs that make the call together, or NULL if a PE makes it alone. */
struct oriel_group *oriel_collective_group(const struct oriel_call *call);

/* Collective: the seed in PE 0's setting, or one that PE 0 picks for ORIEL_RANDOM_SEED. */
uint64_t oriel_tool_seed(const struct oriel_call *call, const struct oriel_setting *setting);

static inline void oriel_tool_lock(struct oriel_spin_lock *lock) {
    oriel_spin_lock_in(oriel_runtime.job, lock);
}

static inline char *oriel_tool_address(struct oriel_place place) {
    return oriel_runtime.segments[place.segment].base + place.offset;
}

static inline bool oriel_tool_is_constant(struct oriel_place place) {
    return oriel_is_constant_in(oriel_runtime.segments, place);
}

static inline bool oriel_tool_in_heap(struct oriel_place place) {
    return place.segment == ORIEL_HEAP && !oriel_tool_is_constant(place);
}

#endif
