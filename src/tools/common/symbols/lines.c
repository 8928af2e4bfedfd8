#include "tools/common/symbols/lines.h"

#include "base/errors.h"
#include "base/hash.h"
#include "tools/common/symbols/line_table.h"
#include "tools/common/text.h"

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

static bool starts_with(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

static bool is_library_header(const char *file) {
    return strstr(file, "/oriel/overloads.h") || strstr(file, "/oriel/task_lambdas.h") ||
           strstr(file, "/shmem_async.h") || strstr(file, "/include/c++/") ||
           strstr(file, "/usr/include/") || starts_with(file, "/usr/lib/");
}

bool oriel_is_library_module(const char *module) {
    const char *slash = strrchr(module, '/'), *name = slash ? slash + 1 : module;
    if (starts_with(name, "liboriel") || starts_with(name, "libmpi") ||
        starts_with(name, "linux-vdso"))
        return true;
    return strstr(name, ".so") && (starts_with(module, "/usr/lib") || starts_with(module, "/lib"));
}

const char *oriel_relative_path(const char *path) {
    char directory[PATH_MAX];
    size_t length = getcwd(directory, sizeof directory) ? strlen(directory) : 0;
    bool inside = length && !strncmp(path, directory, length) && path[length] == '/';
    return inside ? path + length + 1 : path;
}

/* What one return address stands for: a frame for each inlined call, innermost first. */
struct resolved {
    struct resolved *next;
    struct oriel_code code;
    char *output; /* addr2line's, into which the frames point */
    size_t count;
    struct oriel_frame frames[];
};

static const char *true_file(const char *file, struct oriel_code code) {
    if (!strstr(file, "<artificial>")) return file;
    char *dump = run_tool((const char *[]){"env", "LC_ALL=C", "readelf", "--wide",
                                           "--debug-dump=rawline", code.module, NULL});
    char *first = oriel_first_file_at(dump, code.offset - 1);
    free(dump);
    return first ? first : file;
}

/* `location` is "file.c:12", perhaps with " (discriminator 2)". */
static struct oriel_frame parse_frame(const char *function, char *location,
                                      struct oriel_code code) {
    struct oriel_frame frame = {.function = strcmp(function, "??") ? function : "", .file = ""};
    char *colon = strrchr(location, ':');
    frame.line = colon ? (int)strtol(colon + 1, NULL, 10) : 0;
    if (frame.line <= 0) return frame;
    *colon = '\0';
    frame.file = true_file(location, code);
    frame.place = oriel_format("%s:%d", oriel_relative_path(frame.file), frame.line);
    frame.is_library = is_library_header(frame.file);
    return frame;
}

static bool is_same_function(const char *a, const char *b) {
    size_t length = strcspn(a, "(");
    return length == strcspn(b, "(") && !strncmp(a, b, length);
}

static char *address_of(struct oriel_code code) {
    return oriel_format("0x%" PRIxPTR, code.offset - 1); /* inside the call */
}

/* `output` is what addr2line said of this address, or NULL if it has yet to be asked. */
static struct resolved *resolve(struct oriel_code code, char *output) {
    char *address = address_of(code);
    bool is_library = oriel_is_library_module(code.module);
    if (!output)
        output =
            is_library
                ? oriel_format("%s", "")
                : run_tool((const char *[]){"addr2line", "-Cfi", "-e", code.module, address, NULL});
    const char *remedy = is_library  ? ""
                         : output[0] ? " (compile with -g to see the line)"
                                     : " (install addr2line to see the line)";
    size_t lines = 0;
    for (const char *at = output; *at; at++) lines += *at == '\n';
    struct resolved *resolved =
        oriel_allocate(1, sizeof *resolved + (lines / 2 + 1) * sizeof *resolved->frames);
    resolved->code = (struct oriel_code){oriel_format("%s", code.module), code.offset};
    resolved->output = output;
    for (char *rest = output; resolved->count < lines / 2;) {
        const char *function = strsep(&rest, "\n");
        resolved->frames[resolved->count++] = parse_frame(function, strsep(&rest, "\n"), code);
    }
    /* For an inlined C++ function with no linkage name, addr2line names the one around it. */
    if (resolved->count > 1 && is_same_function(resolved->frames[0].function,
                                                resolved->frames[resolved->count - 1].function))
        resolved->frames[0].function = "";
    if (!resolved->count)
        resolved->frames[resolved->count++] =
            (struct oriel_frame){.function = "", .file = "", .is_library = is_library};
    for (size_t i = 0; i < resolved->count; i++) {
        struct oriel_frame *frame = &resolved->frames[i];
        frame->module = resolved->code.module;
        if (!frame->place)
            frame->place =
                oriel_format("%s+%s%s", oriel_relative_path(code.module), address, remedy);
    }
    free(address);
    return resolved;
}

/* No lock, since the handler of a crash comes here too. */
enum { BUCKET_BITS = 8 };
static struct resolved *_Atomic buckets[1 << BUCKET_BITS];

static const struct resolved *known_code(struct oriel_code code) {
    const struct resolved *known = buckets[oriel_hash_word(code.offset, BUCKET_BITS)];
    while (known &&
           (known->code.offset != code.offset || strcmp(known->code.module, code.module) != 0))
        known = known->next;
    return known;
}

static const struct resolved *remember(struct resolved *resolved) {
    struct resolved *_Atomic *bucket =
        &buckets[oriel_hash_word(resolved->code.offset, BUCKET_BITS)];
    while (!atomic_compare_exchange_weak(bucket, &resolved->next, resolved)) continue;
    return resolved;
}

static const struct resolved *look_up(struct oriel_code code) {
    const struct resolved *known = known_code(code);
    return known ? known : remember(resolve(code, NULL));
}

/* Takes the unknown addresses that share the first one's module. */
static void look_up_batch(const struct oriel_code *codes, size_t count) {
    enum { OPTIONS = 4, MOST = 1024 };
    const char *arguments[OPTIONS + MOST + 1] = {"addr2line", "-aCfi", "-e", codes->module};
    const struct oriel_code *batch[MOST];
    size_t size = 0;
    for (const struct oriel_code *code = codes; code < codes + count && size < MOST; code++) {
        if (strcmp(code->module, codes->module) != 0 || known_code(*code)) continue;
        arguments[OPTIONS + size] = address_of(*code);
        batch[size++] = code;
    }
    /* Each answer starts with a line that repeats the address. */
    char *output = run_tool(arguments);
    const char *answer = output;
    for (size_t i = 0; i < size; i++) {
        answer += strcspn(answer, "\n");
        answer += *answer != '\0';
        const char *next = strstr(answer, "\n0x");
        int length = (int)(next ? (size_t)(next + 1 - answer) : strlen(answer));
        if (!known_code(*batch[i]))
            remember(resolve(*batch[i], oriel_format("%.*s", length, answer)));
        answer += length;
        free((char *)arguments[OPTIONS + i]);
    }
    free(output);
}

void oriel_look_up_codes(const struct oriel_code *codes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (codes[i].module[0] && !oriel_is_library_module(codes[i].module) &&
            !known_code(codes[i]))
            look_up_batch(codes + i, count - i);
}

const struct oriel_frame *oriel_code_frames(struct oriel_code code, size_t *count) {
    const struct resolved *resolved = look_up(code);
    *count = resolved->count;
    return resolved->frames;
}

size_t oriel_stack_frames(oriel_stack_id stack, struct oriel_frame frames[ORIEL_MOST_FRAMES]) {
    struct oriel_code code[ORIEL_STACK_DEPTH];
    size_t depth = oriel_stack_code(stack, code), count = 0;
    for (size_t i = 0; i < depth; i++) {
        const struct resolved *resolved = look_up(code[i]);
        for (size_t j = 0; j < resolved->count && count < ORIEL_MOST_FRAMES; j++)
            frames[count++] = resolved->frames[j];
        if (count && !strcmp(frames[count - 1].function, "main")) break;
    }
    return count;
}

const struct oriel_frame *oriel_own_frame(const struct oriel_frame *frames, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!frames[i].is_library) return &frames[i];
    return count ? frames : NULL;
}

static char *own_place(const struct oriel_frame *frames, size_t count) {
    const struct oriel_frame *frame = oriel_own_frame(frames, count);
    return oriel_format("%s", frame ? frame->place : "an unknown line");
}

char *oriel_stack_line(oriel_stack_id stack) {
    struct oriel_frame frames[ORIEL_MOST_FRAMES];
    return own_place(frames, oriel_stack_frames(stack, frames));
}

char *oriel_line_of_code(struct oriel_code code) {
    if (!code.module[0]) return own_place(NULL, 0);
    const struct resolved *resolved = look_up(code);
    return own_place(resolved->frames, resolved->count);
}

char *oriel_line_of(const void *caller) { return oriel_line_of_code(oriel_inspect_code(caller)); }

char *oriel_disassemble(const void *start, size_t bytes) {
    struct oriel_code code = oriel_inspect_code(start);
    char *from = oriel_format("--start-address=0x%" PRIxPTR, code.offset);
    char *to = oriel_format("--stop-address=0x%" PRIxPTR, code.offset + bytes);
    char *listing = run_tool(
        (const char *[]){"objdump", "-d", "--no-show-raw-insn", from, to, code.module, NULL});
    free(from);
    free(to);
    return listing;
}

char *oriel_source_name(const char *symbol) {
    if (!strncmp(symbol, "_Z", 2)) {
        char *name = run_tool((const char *[]){"c++filt", symbol, NULL});
        name[strcspn(name, "\n")] = '\0';
        if (name[0]) return name;
        free(name);
    }
    const char *in_module = starts_with(symbol, "__") ? strstr(symbol, "_MOD_") : NULL;
    if (in_module) return oriel_format("%s", in_module + strlen("_MOD_")); /* gfortran's */
    /* A function's static is "count.0" to GCC, and "main.count" to Clang. */
    char *name = oriel_format("%s", symbol), *dot;
    while ((dot = strrchr(name, '.')) && dot[1 + strspn(dot + 1, "0123456789")] == '\0')
        *dot = '\0';
    char *last_part = oriel_format("%s", dot ? dot + 1 : name);
    free(name);
    return last_part;
}
