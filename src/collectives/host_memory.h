/* Memory that a host's PEs share for the library's own use, on either path. */
#ifndef ORIEL_COLLECTIVES_HOST_MEMORY_H
#define ORIEL_COLLECTIVES_HOST_MEMORY_H

#include "base/call.h"
#include "base/group.h"

/* Collective over the host. The memory is zero, and costs nothing until touched. Returns NULL on
 * all of the host's PEs if one cannot map it. Release it with munmap. */
void *oriel_host_memory(const struct oriel_call *call, struct oriel_group *host, size_t bytes);

#endif
