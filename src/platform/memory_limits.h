/* The limits on a process's memory, and the pages behind shared memory. SIZE_MAX means no limit. */
#ifndef ORIEL_PLATFORM_MEMORY_LIMITS_H
#define ORIEL_PLATFORM_MEMORY_LIMITS_H

#include <stdbool.h>
#include <stddef.h>

/* Free space where MPI keeps shared windows. */
size_t oriel_platform_shared_space(void);

/* ulimit -f, which holds for shared memory too. */
size_t oriel_platform_largest_file(void);

/* What ulimit -v still allows, and what ulimit -d does. */
size_t oriel_platform_address_space(void);
size_t oriel_platform_private_space(void);

/* What ulimit -l still allows an RDMA adapter to pin. */
size_t oriel_platform_pinnable_space(void);

/* Gives memory to each page of a range, and keeps its contents. Returns false if the file system
 * behind it is full, where a load or a store would raise SIGBUS. */
bool oriel_platform_allocate_pages(char *start, size_t bytes);

/* linux/ and posix/ each have their own form of the rest. */

/* What counts against ulimit -v, -d and -l. All are 0 where the system does not tell. */
struct oriel_memory_use {
    size_t address_space, private_space, pinned;
};

struct oriel_memory_use oriel_platform_memory_use(void);

/* Whether the process has the privilege to pin more than ulimit -l, as root has. */
bool oriel_platform_may_exceed_pin_limit(void);

/* Whether the host has a network adapter that may pin the memory of MPI's windows. */
bool oriel_platform_has_rdma_adapter(void);

/* Whether every page of a range is known to have memory. */
bool oriel_platform_is_resident(char *start, size_t bytes);

/* Gives a shared range's pages back to their file system, if the system can. None of them may be
 * pinned: the adapter would keep the old page, and the process would get a new one. */
void oriel_platform_release_pages(char *start, size_t bytes);

#endif
