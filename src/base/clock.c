#include "base/clock.h"

#include <time.h>

uint64_t oriel_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

void oriel_sleep_ns(uint64_t duration) {
    nanosleep(&(struct timespec){(time_t)(duration / 1000000000), (long)(duration % 1000000000)},
              NULL);
}

void oriel_sleep_fully_ns(uint64_t duration) {
    for (uint64_t now = oriel_now_ns(), end = now + duration; now < end; now = oriel_now_ns())
        oriel_sleep_ns(end - now);
}
