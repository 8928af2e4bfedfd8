/* Sleeping on a word of shared memory. */
#include "platform/process_exit.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void oriel_platform_sleep_on(_Atomic uint32_t *word, uint32_t value, uint64_t limit_ns) {
    struct timespec limit = {(time_t)(limit_ns / 1000000000), (long)(limit_ns % 1000000000)};
    syscall(SYS_futex, word, FUTEX_WAIT, value, limit_ns ? &limit : NULL);
}

void oriel_platform_wake(_Atomic uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX); }

bool oriel_platform_wakes_other_processes(void) { return true; }
