/* Memory that a host's PEs share for the library's own use, on either path. */
#ifndef ORIEL_COLLECTIVES_HOST_MEMORY_H
#define ORIEL_COLLECTIVES_HOST_MEMORY_H

#include "base/call.h"
#include "base/group.h"
#include "platform/platform.h"

/* Collective over the host. The memory is zero, and costs nothing until touched. Returns NULL on
 * all of the host's PEs if one cannot map it. Release it with munmap. */
void *oriel_host_memory(const struct oriel_call *call, struct oriel_group *host, size_t bytes);

/* Collective over the host. Each PE offers `own`, or NULL if it could make none, and maps the
 * shares of the host ranks that are `wanted`, which have `bytes` each. Returns false on all of the
 * host's PEs, with nothing mapped, if one cannot. */
bool oriel_host_map_shares(const struct oriel_call *call, struct oriel_group *host,
                           const struct oriel_share *own, const bool *wanted, size_t bytes,
                           char **addresses);

#endif
