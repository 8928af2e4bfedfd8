/* What POSIX tells of the machine and the process. */
#include "platform/platform.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void oriel_platform_cores(uint64_t mask[ORIEL_CORE_MASK_WORDS]) {
    memset(mask, 0, ORIEL_CORE_MASK_WORDS * sizeof *mask);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    for (long core = 0; core < online && core / 64 < ORIEL_CORE_MASK_WORDS; core++)
        mask[core / 64] |= UINT64_C(1) << core % 64;
}

uint64_t oriel_platform_machine_id(void) {
    char name[256] = {0};
    gethostname(name, sizeof name);
    return oriel_hash_bytes(0, name, sizeof name);
}

/* POSIX does not tell what a process maps. */
void oriel_platform_unlink_mapped(const char *prefix) { (void)prefix; }

/* POSIX has no timer for one thread, and no say in how late a sleep ends: both only cost speed. */
void oriel_platform_force_yields(bool on) { (void)on; }

void oriel_platform_precise_sleep(void) {}
