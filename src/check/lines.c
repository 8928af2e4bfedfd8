#include "check/lines.h"

#include "check/report.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* The tool's output, which is empty if it is not installed. */
static char *run_tool(const char *const *arguments) {
    int ends[2];
    if (pipe(ends)) return oriel_format("%s", "");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t tool;
    int failed = posix_spawnp(&tool, arguments[0], &actions, NULL, (char **)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    FILE *output = fdopen(ends[0], "r");
    char *text = NULL;
    size_t room = 0;
    bool got = output && getdelim(&text, &room, '\0', output) > 0;
    if (output) fclose(output);
    if (!failed) waitpid(tool, NULL, 0);
    if (got) return text;
    free(text);
    return oriel_format("%s", "");
}

static bool is_library_header(const char *line) {
    return strstr(line, "/oriel/overloads.h:") || strstr(line, "/shmem_async.h:") ||
           strstr(line, "/include/c++/") ||
           !strncmp(line, "/usr/include/", strlen("/usr/include/"));
}

static const char *without_working_directory(const char *path) {
    char directory[PATH_MAX];
    size_t length = getcwd(directory, sizeof directory) ? strlen(directory) : 0;
    bool inside = length && !strncmp(path, directory, length) && path[length] == '/';
    return inside ? path + length + 1 : path;
}

/* addr2line gives a line for each inlined call, innermost first. */
static char *choose_frame(char *frames) {
    const char *chosen = NULL;
    char *rest;
    for (char *line = strtok_r(frames, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(line, ':');
        if (!colon || strtol(colon + 1, NULL, 10) <= 0) continue;
        colon[strcspn(colon, " ")] = '\0'; /* " (discriminator 2)" */
        if (!chosen || is_library_header(chosen)) chosen = line;
    }
    return chosen ? oriel_format("%s", without_working_directory(chosen)) : NULL;
}

char *oriel_line_of_code(struct oriel_code code) {
    char address[24];
    snprintf(address, sizeof address, "0x%" PRIxPTR, code.offset - 1); /* inside the call */
    if (!code.module[0]) return oriel_format("an unknown line");
    char *frames = run_tool((const char *[]){"addr2line", "-i", "-e", code.module, address, NULL});
    char *line = choose_frame(frames);
    const char *remedy = frames[0] ? "compile with -g" : "install addr2line";
    free(frames);
    return line ? line
                : oriel_format("%s+%s (%s to see the line)", without_working_directory(code.module),
                               address, remedy);
}

char *oriel_line_of(const void *caller) { return oriel_line_of_code(oriel_inspect_code(caller)); }

char *oriel_source_name(const char *symbol) {
    if (!strncmp(symbol, "_Z", 2)) {
        char *name = run_tool((const char *[]){"c++filt", symbol, NULL});
        name[strcspn(name, "\n")] = '\0';
        if (name[0]) return name;
        free(name);
    }
    /* A function's static is "count.0" to GCC, and "main.count" to Clang. */
    char *name = oriel_format("%s", symbol), *dot;
    while ((dot = strrchr(name, '.')) && dot[1 + strspn(dot + 1, "0123456789")] == '\0')
        *dot = '\0';
    char *last_part = oriel_format("%s", dot ? dot + 1 : name);
    free(name);
    return last_part;
}
