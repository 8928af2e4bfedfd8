/* The instrumented executable and libraries, and the memory whose accesses they have checked. */
#ifndef ORIEL_CHECK_RACES_MODULES_H
#define ORIEL_CHECK_RACES_MODULES_H

#include "check/instrumented_module.h"

extern struct oriel_modules {
    bool enabled, cover_mates;
    uint64_t salt;
} oriel_modules;

/* From a module's constructor and destructor. */
void oriel_module_register(struct oriel_module *module, bool present);
bool oriel_modules_exist(void);

void oriel_modules_start(void (*check)(struct oriel_memory_access *access),
                         oriel_cell *(*cells_of)(const void *address));
void oriel_modules_stop(void);

/* Has them check their accesses to other PEs' memory too. */
void oriel_modules_cover_mates(void);

/* These two need the history's lock. The first drops the transitions that modules have cached. */
void oriel_modules_invalidate(void);
void oriel_modules_cover_buffers(const void *start, size_t bytes);

#endif
