/* POSIX tells nothing of a process's pages, and cannot take them out of a shared file. */
#include "platform/memory_budgets.h"
#include "platform/memory_limits.h"

int oriel_platform_memory_budgets(struct oriel_memory_budget budgets[ORIEL_MOST_MEMORY_BUDGETS]) {
    (void)budgets;
    return 0;
}

bool oriel_platform_may_exceed_pin_limit(void) { return false; }

bool oriel_platform_has_rdma_adapter(void) { return false; }

struct oriel_memory_use oriel_platform_memory_use(void) {
    return (struct oriel_memory_use){0};
}

bool oriel_platform_is_resident(char *start, size_t bytes) {
    (void)start;
    return bytes == 0;
}

void oriel_platform_release_pages(char *start, size_t bytes) {
    (void)start;
    (void)bytes;
}
