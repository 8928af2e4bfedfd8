/* How much physical memory a process may use: its host's, and what its cgroups allow. */
#ifndef ORIEL_PLATFORM_MEMORY_BUDGETS_H
#define ORIEL_PLATFORM_MEMORY_BUDGETS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct oriel_memory_budget {
    uint64_t id; /* the same for all processes of a host that share this budget; never 0 */
    size_t total;
    size_t available; /* unused, or holding cached files that the system can drop */
    bool is_cgroup;
};

enum { ORIEL_MOST_MEMORY_BUDGETS = 8 };

/* Returns how many there are, which is 0 where the system does not tell. The host's comes first. */
int oriel_platform_memory_budgets(struct oriel_memory_budget budgets[ORIEL_MOST_MEMORY_BUDGETS]);

#endif
