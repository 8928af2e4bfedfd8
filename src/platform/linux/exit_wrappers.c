#include "platform/exit_wrappers.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

static void (*_Atomic before_exit)(int status);
static void (*_Atomic before_exec)(void);
static int quick_status;

static struct {
    void (*exit)(int status);
    void (*quick_exit)(int status);
    int (*execve)(const char *path, char *const arguments[], char *const environment[]);
    int (*execvpe)(const char *file, char *const arguments[], char *const environment[]);
} libc;

bool oriel_find_wrapped_exits(void *(*find)(const char *name)) {
    *(void **)&libc.exit = find("_exit");
    *(void **)&libc.quick_exit = find("quick_exit");
    *(void **)&libc.execve = find("execve");
    *(void **)&libc.execvpe = find("execvpe");
    return libc.exit && libc.quick_exit && libc.execve && libc.execvpe;
}

static void *find_next(const char *name) { return dlsym(RTLD_NEXT, name); }

/* Another library's constructor may call a wrapper before any of Oriel's has run. */
static void find_libc(void) {
    if (!libc.execvpe) oriel_find_wrapped_exits(find_next);
}

static _Noreturn void wrapped_exit(int status) {
    find_libc();
    if (before_exit) before_exit(status);
    libc.exit(status);
    __builtin_unreachable();
}

static _Noreturn void wrapped_quick_exit(int status) {
    find_libc();
    quick_status = status;
    libc.quick_exit(status);
    __builtin_unreachable();
}

static void during_quick_exit(void) { before_exit(quick_status); }

static int wrapped_execve(const char *path, char *const arguments[], char *const environment[]) {
    find_libc();
    if (before_exec) before_exec();
    return libc.execve(path, arguments, environment);
}

static int wrapped_execvpe(const char *file, char *const arguments[], char *const environment[]) {
    find_libc();
    if (before_exec) before_exec();
    return libc.execvpe(file, arguments, environment);
}

static int wrapped_execv(const char *path, char *const arguments[]) {
    return wrapped_execve(path, arguments, environ);
}

static int wrapped_execvp(const char *file, char *const arguments[]) {
    return wrapped_execvpe(file, arguments, environ);
}

enum list_form { EXECL, EXECLE, EXECLP };

static int exec_list(enum list_form form, const char *path, const char *first, va_list rest) {
    size_t count = 0;
    va_list counted;
    va_copy(counted, rest);
    for (const char *word = first; word; word = va_arg(counted, char *)) count++;
    va_end(counted);
    char *arguments[count + 1]; /* a child of vfork may not allocate */
    arguments[0] = (char *)first;
    for (size_t i = 1; i <= count; i++) arguments[i] = va_arg(rest, char *);
    if (form == EXECLP) return wrapped_execvp(path, arguments);
    return wrapped_execve(path, arguments, form == EXECLE ? va_arg(rest, char **) : environ);
}

static int wrapped_execl(const char *path, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(EXECL, path, first, rest);
    va_end(rest);
    return result;
}

static int wrapped_execle(const char *path, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(EXECLE, path, first, rest);
    va_end(rest);
    return result;
}

static int wrapped_execlp(const char *file, const char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(EXECLP, file, first, rest);
    va_end(rest);
    return result;
}

void oriel_watch_exits(void (*on_exit)(int status), void (*on_exec)(void)) {
    before_exit = on_exit;
    before_exec = on_exec;
    at_quick_exit(during_quick_exit);
}

#ifdef ORIEL_EXPORT_EXIT_WRAPPERS

/* A signal handler or a child of vfork could not look them up. */
__attribute__((constructor)) static void find_libc_early(void) { find_libc(); }

#define EXPORT(name, wrapper)                                                                      \
    extern __typeof__(name)(name) __attribute__((alias(#wrapper), visibility("default")))

oriel_watch_exits_fn shmemx_oriel_watch_exits
    __attribute__((alias("oriel_watch_exits"), visibility("default")));
EXPORT(_exit, wrapped_exit);
EXPORT(_Exit, wrapped_exit);
EXPORT(quick_exit, wrapped_quick_exit);
EXPORT(execl, wrapped_execl);
EXPORT(execle, wrapped_execle);
EXPORT(execlp, wrapped_execlp);
EXPORT(execv, wrapped_execv);
EXPORT(execve, wrapped_execve);
EXPORT(execvp, wrapped_execvp);
EXPORT(execvpe, wrapped_execvpe);

#else

const struct oriel_redirection *oriel_exit_wrappers(void) {
    static const struct oriel_redirection wrappers[] = {
        {"_exit", (uintptr_t)wrapped_exit},
        {"_Exit", (uintptr_t)wrapped_exit},
        {"quick_exit", (uintptr_t)wrapped_quick_exit},
        {"execl", (uintptr_t)wrapped_execl},
        {"execle", (uintptr_t)wrapped_execle},
        {"execlp", (uintptr_t)wrapped_execlp},
        {"execv", (uintptr_t)wrapped_execv},
        {"execve", (uintptr_t)wrapped_execve},
        {"execvp", (uintptr_t)wrapped_execvp},
        {"execvpe", (uintptr_t)wrapped_execvpe},
        {NULL, 0},
    };
    return wrappers;
}

#endif
