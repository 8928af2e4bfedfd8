// Prints this process's resident memory as a benchmark row, on systems that have /proc.
#ifndef BENCHMARKS_RESIDENT_H
#define BENCHMARKS_RESIDENT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void print_resident_memory(void) {
    FILE *status = fopen("/proc/self/status", "r");
    if (!status) return;
    char line[256];
    while (fgets(line, sizeof line, status))
        if (strncmp(line, "VmRSS:", 6) == 0)
            printf("resident 8 %ld bytes\n", strtol(line + 6, NULL, 10) * 1024);
    fclose(status);
}

#endif
