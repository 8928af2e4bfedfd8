#include "collectives/host_memory.h"

#include "base/errors.h"
#include "collectives/select.h"
#include "platform/memory_limits.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_PAGE = 1 << 16, MOST_FILES = 1024 };

/* Maps the file, at `address` unless that is NULL, and closes it. */
static char *map_file(int file, char *address, size_t bytes) {
    if (file < 0) return NULL;
    char *memory = mmap(address, bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_NORESERVE | (address ? MAP_FIXED : 0), file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Collective over the host. The owner hands its file to each PE that `needs` it: one in another
 * container cannot open it by name. Returns this PE's descriptor, or -1. */
static int pass_file(const struct oriel_call *call, struct oriel_group *host, int owner,
                     const struct oriel_share *share, bool needs) {
    struct oriel_share_socket own = {.file = -1};
    if (needs) own = oriel_share_listen();
    struct oriel_share_socket *all = oriel_allocate((size_t)host->members.size, sizeof *all);
    oriel_group_gather(call, host, all, &own, sizeof own);
    for (int rank = 0; owner == host->rank && rank < host->members.size; rank++)
        if (all[rank].file >= 0) oriel_share_send(share, &all[rank]);
    free(all);
    oriel_group_sync(call, host);
    if (own.file < 0) return -1;
    int file = oriel_share_receive(&own);
    close((int)own.file);
    return file;
}

/* Collective over the host: maps one new file over part of a reserved range. */
static bool map_part(const struct oriel_call *call, struct oriel_group *host, char *address,
                     size_t bytes) {
    struct oriel_share share = {0};
    bool created = host->rank == 0 && oriel_share_create(bytes, &share);
    uint64_t name[] = {created ? share.process : 0, share.file, share.cookie};
    oriel_group_agree(call, host, ORIEL_OP_MAX, name, sizeof name / sizeof *name);
    share = (struct oriel_share){name[0], name[1], name[2]};
    if (!share.process) return false;
    bool mapped = map_file(oriel_share_open(&share), address, bytes);
    bool all_mapped = oriel_group_all(call, host, mapped);
    if (!all_mapped) {
        mapped |= map_file(pass_file(call, host, 0, &share, !mapped), address, bytes) != NULL;
        all_mapped = oriel_group_all(call, host, mapped);
    }
    if (created) oriel_share_withdraw(&share);
    return all_mapped;
}

void *oriel_host_memory(const struct oriel_call *call, struct oriel_group *host, size_t bytes) {
    /* Under ulimit -v the program keeps at least as much as this takes. */
    char *memory =
        bytes <= oriel_platform_address_space() / 2
            ? mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)
            : MAP_FAILED;
    /* Under ulimit -f it takes several files. */
    uint64_t part =
        memory == MAP_FAILED ? 0 : oriel_platform_largest_file() / LARGEST_PAGE * LARGEST_PAGE;
    oriel_group_agree(call, host, ORIEL_OP_MIN, &part, 1);
    bool mapped = part > 0 && bytes / part < MOST_FILES;
    for (size_t done = 0, size; mapped && done < bytes; done += size) {
        size = bytes - done < part ? bytes - done : part;
        mapped = map_part(call, host, memory + done, size);
    }
    if (mapped) return memory;
    if (memory != MAP_FAILED) munmap(memory, bytes);
    return NULL;
}

bool oriel_host_map_shares(const struct oriel_call *call, struct oriel_group *host,
                           const struct oriel_share *own, const bool *wanted, size_t bytes,
                           char **addresses) {
    if (!oriel_group_all(call, host, own)) return false;
    struct oriel_share *all = oriel_allocate((size_t)host->members.size, sizeof *all);
    oriel_group_gather(call, host, all, own, sizeof *own);
    bool mapped = true;
    for (int rank = 0; rank < host->members.size; rank++) {
        addresses[rank] = wanted[rank] ? map_file(oriel_share_open(&all[rank]), NULL, bytes) : NULL;
        mapped &= addresses[rank] || !wanted[rank];
    }
    free(all);
    if (oriel_group_all(call, host, mapped)) return true;

    mapped = true;
    for (int rank = 0; rank < host->members.size; rank++) {
        bool needs = wanted[rank] && !addresses[rank];
        int file = pass_file(call, host, rank, own, needs);
        if (needs) addresses[rank] = map_file(file, NULL, bytes);
        mapped &= addresses[rank] || !wanted[rank];
    }
    if (oriel_group_all(call, host, mapped)) return true;
    for (int rank = 0; rank < host->members.size; rank++)
        if (addresses[rank]) munmap(addresses[rank], bytes);
    return false;
}
