/* The instrumented executable and libraries, and the memory whose accesses they have checked. */
#ifndef ORIEL_TOOLS_CHECK_RACES_MODULES_H
#define ORIEL_TOOLS_CHECK_RACES_MODULES_H

#include "tools/check/instrumented_module.h"

#include <stdatomic.h>

extern struct oriel_modules {
    atomic_bool enabled, cover_mates;
    atomic_bool overflowed; /* a module has found no room, and goes unchecked */
    struct oriel_thread_hooks hooks;
    void (*check)(struct oriel_memory_access *access);
} oriel_modules;

/* From a module's constructor and destructor. */
void oriel_module_register(struct oriel_module *module, bool present);

/* Whether any was linked with --check, and whether any was compiled with it too. */
bool oriel_modules_exist(void);
bool oriel_modules_are_instrumented(void);

/* Whether one was linked with --check, but has no code that was compiled with it. */
bool oriel_some_module_is_only_linked(void);

/* NULL unless instrumented code is being checked. */
const struct oriel_thread_hooks *oriel_modules_thread_hooks(void);

void oriel_modules_start(void);
void oriel_modules_stop(void);

/* Has them check their accesses to other PEs' memory too, and to those two ranges. */
void oriel_modules_cover_mates(void);
void oriel_modules_cover_buffers(const void *start, size_t bytes);
void oriel_modules_cover_stack(const void *start, size_t bytes);

/* And to a buffer that threads may share, in place of the last source or the last destination. */
void oriel_modules_cover_shared_buffer(bool is_destination, const void *start, size_t bytes);

#endif
