#include "platform/code_owner.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static char executable[PATH_MAX];

static void read_executable_path(void) {
    if (readlink("/proc/self/exe", executable, sizeof executable - 1) < 0) executable[0] = '\0';
}

const char *oriel_executable_path(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_executable_path);
    return executable;
}

static bool starts_with_any(const char *text, const char *const *prefixes) {
    while (*prefixes && strncmp(text, *prefixes, strlen(*prefixes)) != 0) prefixes++;
    return *prefixes;
}

enum oriel_code_owner oriel_module_owner(const char *module) {
    static const char *const runtime[] = {"liboriel",
                                          "libmpi",
                                          "mca_",
                                          "libmca_",
                                          "libopen-pal.",
                                          "libopen-rte.",
                                          "libpmix.",
                                          "libucs.",
                                          "libucp.",
                                          "libuct.",
                                          "libucm.",
                                          "libfabric.",
                                          "libpsm_infinipath.",
                                          "libpsm2.",
                                          "libinfinipath.",
                                          NULL};
    /* These count as the system's wherever they lie: a compiler may bring its own. */
    static const char *const system[] = {"linux-vdso",  "ld-linux",  "libc.so",      "libm.so",
                                         "libpthread.", "libgcc_s.", "libstdc++.",   "libc++",
                                         "libgomp.",    "libomp.",   "libgfortran.", NULL};
    static const char *const system_folders[] = {"/usr/lib", "/lib", NULL};
    if (module[0] && !strcmp(module, oriel_executable_path())) return ORIEL_OWNER_EXECUTABLE;
    const char *slash = strrchr(module, '/'), *name = slash ? slash + 1 : module;
    if (starts_with_any(name, runtime)) return ORIEL_OWNER_RUNTIME;
    bool installed = strstr(name, ".so") && starts_with_any(module, system_folders);
    return installed || starts_with_any(name, system) ? ORIEL_OWNER_SYSTEM
                                                      : ORIEL_OWNER_USERS_LIBRARY;
}
