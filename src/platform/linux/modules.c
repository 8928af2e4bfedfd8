#include "platform/linux/modules.h"

#include <string.h>

static bool has_prefix(const char *path, const char *prefix) {
    const char *slash = strrchr(path, '/');
    return !strncmp(slash ? slash + 1 : path, prefix, strlen(prefix));
}

bool oriel_is_programs_module(const char *path) {
    return !has_prefix(path, "liboriel") && !has_prefix(path, "libmpi") &&
           !has_prefix(path, "mca_") && !has_prefix(path, "libmca_");
}
