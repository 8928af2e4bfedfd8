#include "tools/common/symbols/thread_stacks.h"

struct oriel_thread_stack *oriel_thread_stacks(oriel_after_stack *afterwards, size_t *count) {
    (void)afterwards;
    *count = 0;
    return NULL;
}

const char *oriel_inspect_stack_top(void) { return NULL; }

const char *oriel_exported_function_at(const void *return_address) {
    (void)return_address;
    return NULL;
}
