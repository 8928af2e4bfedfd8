#include "tools/profile/preload.h"

#include "platform/elf_modules.h"
#include "tools/common/command.h"
#include "tools/common/runtime.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *path_of(const void *address) {
    Dl_info info;
    return dladdr(address, &info) ? info.dli_fname : "";
}

static bool came_with_program(const char *library);

struct search {
    const char *library;
    bool found;
};

/* The list starts with the program, and a library comes after the first module that needs it. */
static bool look_for_user(const struct oriel_elf_module *module, void *state) {
    struct search *search = state;
    if (!strcmp(module->path, search->library)) return true;
    search->found = oriel_elf_module_needs(module, file_name(search->library)) &&
                    (!module->path[0] || came_with_program(module->path));
    return search->found;
}

/* False for a library that came through dlopen. */
static bool came_with_program(const char *library) {
    struct search search = {library, false};
    oriel_find_elf_module(look_for_user, &search);
    return search.found;
}

static bool append_entry(const char *variable, const char *entry) {
    const char *old = getenv(variable);
    char *list;
    if (asprintf(&list, "%s%s%s", old ? old : "", old && *old ? ":" : "", entry) < 0) return false;
    bool done = !setenv(variable, list, 1);
    free(list);
    return done;
}

/* NULL if the variable is not set. */
static const char *last_entry(const char *variable) {
    const char *list = getenv(variable);
    const char *colon = list ? strrchr(list, ':') : NULL;
    return colon ? colon + 1 : list;
}

static void drop_last_entry(const char *variable) {
    const char *list = getenv(variable), *colon = list ? strrchr(list, ':') : NULL;
    char *rest = colon ? strndup(list, (size_t)(colon - list)) : NULL;
    if (rest)
        setenv(variable, rest, 1);
    else if (!colon)
        unsetenv(variable);
    free(rest);
}

/* The loader splits LD_PRELOAD at spaces, but not its search path. So for a folder with a space,
 * the library's name ends the one list and its folder the other. */
static void restart_with(const char *own_path) {
    const char *library = file_name(own_path);
    char folder[PATH_MAX], path[2 * PATH_MAX], program[PATH_MAX];
    if (getauxval(AT_SECURE)) return; /* the loader would ignore the request */
    if (!realpath(own_path, folder) || !realpath("/proc/self/exe", program)) return;
    *strrchr(folder, '/') = '\0';
    snprintf(path, sizeof path, "%s/%s", folder, library);
    if (strchr(folder, ':')) return; /* neither list can hold it */
    bool spaced = strchr(folder, ' ');
    if (spaced && !append_entry("LD_LIBRARY_PATH", folder)) return;
    if (append_entry("LD_PRELOAD", spaced ? library : path)) execv(program, oriel_command_line());
}

/* Says whether the library was preloaded. */
static bool end_preload(const char *library) {
    const char *entry = last_entry("LD_PRELOAD");
    if (!entry || strcmp(file_name(entry), library) != 0) return false;
    const char *folder = last_entry("LD_LIBRARY_PATH");
    if (!strchr(entry, '/') && folder && strchr(folder, ' ')) drop_last_entry("LD_LIBRARY_PATH");
    drop_last_entry("LD_PRELOAD");
    return true;
}

/* Under valgrind the second start passes through its launcher, which loads this library too, and
 * which rewrites LD_PRELOAD. So a variable marks that start, and only the program removes it. */
void preload_wrappers(bool may_restart) {
    static const char mark[] = "ORIEL_PROFILER_HAS_RESTARTED";
    const char *own_path = path_of(&oriel_runtime);
    bool is_program = came_with_program(path_of(oriel_runtime.job)), restarted = getenv(mark);
    if (restarted && !is_program) return;
    if (!end_preload(file_name(own_path)) && !restarted && may_restart && is_program &&
        !setenv(mark, "1", 1)) {
        restart_with(own_path);
        end_preload(file_name(own_path)); /* the restart has failed */
    }
    unsetenv(mark);
}
