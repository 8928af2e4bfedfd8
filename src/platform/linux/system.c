/* What Linux tells of the machine and the process. */
#include "platform/platform.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

void oriel_platform_cores(uint64_t mask[ORIEL_CORE_MASK_WORDS]) {
    cpu_set_t allowed;
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (int core = 0; core < 64 * ORIEL_CORE_MASK_WORDS; core++) {
        if (core % 64 == 0) mask[core / 64] = 0;
        if (!known || CPU_ISSET(core, &allowed)) mask[core / 64] |= UINT64_C(1) << core % 64;
    }
}

uint64_t oriel_platform_machine_id(void) {
    char id[256] = {0};
    int file = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (file < 0 || read(file, id, sizeof id) <= 0) gethostname(id, sizeof id);
    if (file >= 0) close(file);
    return oriel_hash_bytes(0, id, sizeof id);
}

void oriel_platform_unlink_mapped(const char *prefix) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) return;
    for (char line[512]; fgets(line, sizeof line, maps);) {
        line[strcspn(line, "\n")] = '\0';
        const char *path = strchr(line, '/');
        if (path && strncmp(path, prefix, strlen(prefix)) == 0) unlink(path);
    }
    fclose(maps);
}

/* From Linux 6.12, a thread that asks for short time slices runs as soon as it wakes. */
void oriel_platform_precise_sleep(void) {
    prctl(PR_SET_TIMERSLACK, 1000); /* or each sleep lasts 50 microseconds longer */
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0) return;
    attributes.runtime = 100000;
    if (attributes.policy == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}
