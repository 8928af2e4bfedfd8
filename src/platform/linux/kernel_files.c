#include "platform/linux/kernel_files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t oriel_kernel_number(const char *folder, const char *name, const char *label, int base,
                             uint64_t otherwise) {
    char path[PATH_MAX], line[256];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) return otherwise;
    FILE *file = fopen(path, "re");
    if (!file) return otherwise;
    uint64_t number = otherwise;
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, strlen(label)) != 0) continue;
        char *start = line + strlen(label), *end;
        uint64_t found = strtoull(start, &end, base);
        if (end != start) number = found;
        break;
    }
    fclose(file);
    return number;
}
