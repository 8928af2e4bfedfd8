#include "platform/inspect.h"

#include <pthread.h>

long oriel_inspect_thread_id(void) { return (long)pthread_self(); }

struct oriel_thread *oriel_inspect_threads(size_t *count) {
    *count = 0;
    return NULL;
}

bool oriel_inspect_is_debugged(long thread) {
    (void)thread;
    return false;
}

void oriel_inspect_hide_thread(bool hidden) { (void)hidden; }

void oriel_platform_freeze_other_threads(void) {}
