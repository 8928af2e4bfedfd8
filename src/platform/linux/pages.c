/* What Linux tells of a process's pages. */
#include "platform/memory_limits.h"

#include "platform/linux/kernel_files.h"
#include "platform/process_exit.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t bytes_in_status(const char *label) {
    return oriel_kernel_number("/proc/self", "status", label, 10, 0) << 10;
}

struct oriel_memory_use oriel_platform_memory_use(void) {
    return (struct oriel_memory_use){bytes_in_status("VmSize:"), bytes_in_status("VmData:"),
                                     bytes_in_status("VmPin:")};
}

/* The capability counts only in the first user namespace, and so not in a rootless container. */
bool oriel_platform_may_exceed_pin_limit(void) {
    enum { CAP_IPC_LOCK_BIT = 14 };
    const uint64_t first_user_namespace = 0xEFFFFFFD;
    uint64_t capabilities = oriel_kernel_number("/proc/self", "status", "CapEff:", 16, 0);
    return capabilities >> CAP_IPC_LOCK_BIT & 1 &&
           oriel_platform_namespace("user") == first_user_namespace;
}

/* Verbs serve InfiniBand, RoCE, Omni-Path and EFA. The others are Slingshot and Aries. */
bool oriel_platform_has_rdma_adapter(void) {
    return access("/dev/infiniband", F_OK) == 0 || access("/dev/cxi0", F_OK) == 0 ||
           access("/dev/kgni0", F_OK) == 0;
}

bool oriel_platform_is_resident(char *start, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (char *at = start - (uintptr_t)start % page; at < start + bytes; at += page) {
        unsigned char state;
        if (mincore(at, page, &state) != 0 || !(state & 1)) return false;
    }
    return true;
}

void oriel_platform_release_pages(char *start, size_t bytes) {
    madvise(start, bytes - bytes % (size_t)sysconf(_SC_PAGESIZE), MADV_REMOVE);
}
