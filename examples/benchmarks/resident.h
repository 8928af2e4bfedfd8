// Reads this process's resident memory, on systems that have /proc.
#ifndef BENCHMARKS_RESIDENT_H
#define BENCHMARKS_RESIDENT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The bytes that a line of /proc/self/status gives, or 0.
static inline long memory_in_status(const char *label) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) return 0;
    char line[256];
    long kib = 0;
    while (fgets(line, sizeof line, status))
        if (strncmp(line, label, strlen(label)) == 0) kib = strtol(line + strlen(label), NULL, 10);
    fclose(status);
    return kib * 1024;
}

static inline void print_resident_memory(void) {
    long bytes = memory_in_status("VmRSS:");
    if (bytes > 0) printf("resident 8 %ld bytes\n", bytes);
}

#endif
