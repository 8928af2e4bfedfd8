#include "runtime/tools/loader.h"

#include "runtime/tools/services.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct library {
    const char *file;
    bool loaded;
    char problem[PATH_MAX + 256];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool early;
static struct library checker = {.file = ORIEL_CHECKER_FILE};
static struct library profiler = {.file = ORIEL_PROFILER_FILE};
static struct library python = {.file = ORIEL_PYTHON_FILE};
static struct library simulator = {.file = ORIEL_SIMULATOR_FILE};

/* The shared liboriel's folder, with a slash. It is empty if this code was linked into the program,
 * which then finds the tools by its own run path. */
static char folder[PATH_MAX];

static void find_folder(void) {
    static const char own_name[] = "/liboriel.";
    char path[PATH_MAX];
    Dl_info info;
    if (!dladdr(folder, &info) || !info.dli_fname || !realpath(info.dli_fname, path)) return;
    const char *name = strrchr(path, '/');
    if (!strncmp(name, own_name, strlen(own_name))) memcpy(folder, path, (size_t)(name + 1 - path));
}

/* A sanitizer wraps dlopen, which then searches the sanitizer's run path and not the program's. */
static void *open_library(const char *path) {
#ifdef LM_ID_BASE
    if (!folder[0]) return dlmopen(LM_ID_BASE, path, RTLD_NOW | RTLD_LOCAL);
#endif
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static bool open_tool(struct library *library) {
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", folder, library->file);
    void *handle = open_library(path);
    const struct oriel_tool *tool = handle ? dlsym(handle, ORIEL_TOOL_SYMBOL) : NULL;
    if (!tool || strcmp(tool->version, ORIEL_INTERFACE_VERSION) != 0) {
        snprintf(library->problem, sizeof library->problem,
                 "%s cannot be loaded (%s); install it beside liboriel, from the same build%s",
                 library->file, handle ? "it is from another version of Oriel" : dlerror(),
                 folder[0] ? "" : ", and put that folder in LD_LIBRARY_PATH");
        return false;
    }
    struct oriel_services services = oriel_tool_services();
    tool->load(&services, early);
    return true;
}

static const char *load(struct library *library) {
    pthread_mutex_lock(&mutex);
    bool loaded = library->loaded = library->loaded || open_tool(library);
    pthread_mutex_unlock(&mutex);
    return loaded ? NULL : library->problem;
}

const char *oriel_tools_load_checker(void) { return load(&checker); }

/* Its wrappers call pshmem_*, which would bring a second liboriel into a static program. */
static const char *load_profiler(void) {
    if (folder[0]) return load(&profiler);
    return "the profiler needs the shared liboriel; link the program without -static-liboriel";
}

/* It has the checker word its reports of deadlocks. */
static const char *load_simulator(void) {
    const char *problem = load(&checker);
    return problem ? problem : load(&simulator);
}

struct failure {
    const char *setting, *problem;
};

/* The profiler comes first, since it may start the program again. */
static struct failure load_wanted(void) {
    struct failure failure = {"ORIEL_PROFILE", NULL};
    if (oriel_settings.profile.given) failure.problem = load_profiler();
    if (!failure.problem && oriel_is_scheduled(&oriel_settings))
        return (struct failure){oriel_settings.predict.given ? "ORIEL_PREDICT" : "ORIEL_SCHEDULE",
                                load_simulator()};
    bool checks = oriel_settings.check.given && oriel_settings.check.value;
    if (failure.problem || !(checks || oriel_settings.chaos.given)) return failure;
    return (struct failure){checks ? "ORIEL_CHECK" : "ORIEL_CHAOS", load(&checker)};
}

void oriel_tools_load_early(void) {
    find_folder(); /* before the program can change its working directory */
    early = true;
    load_wanted();
    early = false;
}

static void load_for_python(struct oriel_site site) {
    const char *problem = dlsym(RTLD_DEFAULT, "Py_IsInitialized") ? load(&python) : NULL;
    if (problem) oriel_warn(site, "an exception on one PE may hang the job, since %s", problem);
}

void oriel_tools_require_wanted(struct oriel_site site) {
    load_for_python(site);
    struct failure failure = load_wanted();
    if (failure.problem) oriel_fail(site, "%s is set, but %s", failure.setting, failure.problem);
}
