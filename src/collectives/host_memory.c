#include "collectives/host_memory.h"

#include "collectives/select.h"
#include "platform/platform.h"

#include <sys/mman.h>

void *oriel_host_memory(const struct oriel_call *call, struct oriel_group *host, size_t bytes) {
    struct oriel_share share = {0};
    bool created = host->rank == 0 && oriel_share_create(bytes, &share);
    uint64_t name[] = {created ? share.process : 0, share.file, share.cookie};
    oriel_group_agree(call, host, ORIEL_OP_MAX, name, sizeof name / sizeof *name);
    share = (struct oriel_share){name[0], name[1], name[2]};
    void *memory = share.process ? oriel_share_map(&share, bytes) : NULL;
    bool all_mapped = oriel_group_all(call, host, memory);
    if (created) oriel_share_withdraw(&share);
    if (all_mapped) return memory;
    if (memory) munmap(memory, bytes);
    return NULL;
}
