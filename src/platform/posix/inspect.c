#include "platform/inspect.h"

#include <pthread.h>

struct oriel_code oriel_inspect_code(const void *address) {
    return (struct oriel_code){"", (uintptr_t)address};
}

struct oriel_variable *oriel_inspect_variables(size_t *count) {
    *count = 0;
    return NULL;
}

bool oriel_inspect_imports(bool (*matches)(const char *name)) {
    (void)matches;
    return false;
}

long oriel_inspect_thread_id(void) { return (long)pthread_self(); }

struct oriel_thread *oriel_inspect_threads(size_t *count) {
    *count = 0;
    return NULL;
}

void oriel_inspect_hide_thread(bool hidden) { (void)hidden; }

const char *oriel_inspect_stack_top(void) { return NULL; }
