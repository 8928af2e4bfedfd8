/* Reads /proc/meminfo, and the limits of the process's memory cgroup and of all above it. */
#include "platform/memory_budgets.h"

#include "platform/linux/kernel_files.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HOST_ID = 1 };

/* Version 1 of cgroups, and version 2. The last two names are labels in memory.stat. */
static const struct version {
    const char *file_system, *controller;
    const char *limit, *throttle, *usage, *active_files, *inactive_files;
} versions[] = {
    {"cgroup", "memory", "memory.limit_in_bytes", NULL, "memory.usage_in_bytes",
     "total_active_file ", "total_inactive_file "},
    {"cgroup2", NULL, "memory.max", "memory.high", "memory.current", "active_file ",
     "inactive_file "},
};

struct cgroup {
    char folder[PATH_MAX];
    size_t mount_length; /* of the start of `folder` that is the mount point */
};

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

static bool lists(char *commas, const char *word) {
    for (const char *item; (item = strsep(&commas, ","));)
        if (strcmp(item, word) == 0) return true;
    return false;
}

/* A line of /proc/self/cgroup is NUMBER:CONTROLLERS:PATH, with no controllers in version 2. */
static bool find_own_path(const struct version *version, char path[PATH_MAX]) {
    FILE *file = fopen("/proc/self/cgroup", "re");
    if (!file) return false;
    bool found = false;
    for (char line[PATH_MAX]; !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        found = rest && lists(controllers, version->controller ? version->controller : "");
        if (found) snprintf(path, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

/* The kernel writes a space in a mount's path as \040. */
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; from++) {
        *to++ = *from;
        if (*from != '\\' || strspn(from + 1, "01234567") < 3) continue;
        to[-1] = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
        from += 3;
    }
    *to = '\0';
    return path;
}

/* A line of mountinfo is ID PARENT DEVICE ROOT POINT ... - TYPE SOURCE OPTIONS. In a container,
 * ROOT is often the container's own cgroup. */
static bool locate_in_mount(const struct version *version, char *line, const char *path,
                            struct cgroup *cgroup) {
    char *tail = strstr(line, " - ");
    if (!tail) return false;
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    if (!tail || strcmp(type, version->file_system) != 0) return false;
    if (version->controller && !lists(strsep(&tail, "\n"), version->controller)) return false;

    enum { ROOT = 3, POINT, FIELDS };
    char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) fields[i] = strsep(&line, " ");
    if (!line) return false;
    const char *root = unescape(fields[ROOT]), *point = unescape(fields[POINT]);
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root);
    if (strncmp(path, root, hidden) != 0 || (path[hidden] && path[hidden] != '/')) return false;
    const char *below = strcmp(path, "/") == 0 ? "" : path + hidden;
    cgroup->mount_length = strlen(point);
    return snprintf(cgroup->folder, PATH_MAX, "%s%s", point, below) < PATH_MAX;
}

static bool find_own_cgroup(const struct version *version, struct cgroup *cgroup) {
    char path[PATH_MAX], *line = NULL;
    FILE *mounts = find_own_path(version, path) ? fopen("/proc/self/mountinfo", "re") : NULL;
    if (!mounts) return false;
    bool found = false;
    for (size_t room = 0; !found && getline(&line, &room, mounts) > 0;)
        found = locate_in_mount(version, line, path, cgroup);
    free(line);
    fclose(mounts);
    return found;
}

static bool is_top(const struct cgroup *cgroup) { return !cgroup->folder[cgroup->mount_length]; }

static bool go_to_parent(struct cgroup *cgroup) {
    char *slash = strrchr(cgroup->folder + cgroup->mount_length, '/');
    if (slash) *slash = '\0';
    return slash;
}

static uint64_t limit_of(const struct version *version, const struct cgroup *cgroup) {
    const char *folder = cgroup->folder;
    uint64_t limit = oriel_kernel_number(folder, version->limit, "", 10, UINT64_MAX);
    if (version->throttle)
        return least(limit, oriel_kernel_number(folder, version->throttle, "", 10, UINT64_MAX));
    /* Version 1 also tells the limit of the cgroups that a container cannot see. The real root,
     * which alone has this file, has none, and its statistics are slow to read. */
    if (!is_top(cgroup) || oriel_kernel_number(folder, "cgroup.sane_behavior", "", 10, 2) != 2)
        return limit;
    return oriel_kernel_number(folder, "memory.stat", "hierarchical_memory_limit ", 10, limit);
}

static struct oriel_memory_budget budget_of(const struct version *version, const char *folder,
                                            uint64_t limit) {
    uint64_t used = oriel_kernel_number(folder, version->usage, "", 10, 0);
    used -= least(used, oriel_kernel_number(folder, "memory.stat", version->active_files, 10, 0));
    used -= least(used, oriel_kernel_number(folder, "memory.stat", version->inactive_files, 10, 0));
    /* Containers give one cgroup different paths, but the same inode. */
    struct stat status = {0};
    stat(folder, &status);
    return (struct oriel_memory_budget){HOST_ID + 1 + status.st_ino, limit,
                                        limit - least(limit, used), .is_cgroup = true};
}

int oriel_platform_memory_budgets(struct oriel_memory_budget budgets[ORIEL_MOST_MEMORY_BUDGETS]) {
    uint64_t total_kib = oriel_kernel_number("/proc", "meminfo", "MemTotal:", 10, 0);
    if (total_kib == 0) return 0;
    uint64_t available_kib =
        oriel_kernel_number("/proc", "meminfo", "MemAvailable:", 10, total_kib);
    budgets[0] = (struct oriel_memory_budget){HOST_ID, total_kib << 10, available_kib << 10, false};
    int count = 1;
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) {
        struct cgroup cgroup;
        if (!find_own_cgroup(&versions[i], &cgroup)) continue;
        do {
            uint64_t limit = limit_of(&versions[i], &cgroup);
            if (limit < budgets[0].total)
                budgets[count++] = budget_of(&versions[i], cgroup.folder, limit);
        } while (count < ORIEL_MOST_MEMORY_BUDGETS && go_to_parent(&cgroup));
        break; /* the memory controller belongs to one version at a time */
    }
    return count;
}
