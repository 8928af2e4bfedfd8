/* What the GNU C library lets one see of the end of a process. */
#include "platform/process_exit.h"

#include "platform/redirect.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdarg.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <unistd.h>

static void (*exit_handler)(int status);

static void call_exit_handler(int status, void *unused) {
    (void)unused;
    exit_handler(status);
}

void oriel_platform_on_exit(void (*handler)(int status)) {
    exit_handler = handler;
    on_exit(call_exit_handler, NULL);
}

/* It is the loader that calls them. */
bool oriel_platform_in_destructors(void) { return oriel_platform_called_from(_r_debug.r_brk); }

static void (*before_exit)(int status);
static void (*before_exec)(void);
static int quick_status;

static struct {
    void (*exit)(int status);
    void (*quick_exit)(int status);
    int (*execve)(const char *path, char *const arguments[], char *const environment[]);
    int (*execvpe)(const char *file, char *const arguments[], char *const environment[]);
} libc;

static void redirected_exit(int status) {
    before_exit(status);
    libc.exit(status);
}

static void redirected_quick_exit(int status) {
    quick_status = status;
    libc.quick_exit(status);
}

static void during_quick_exit(void) { before_exit(quick_status); }

static int redirected_execve(const char *path, char *const arguments[], char *const environment[]) {
    before_exec();
    return libc.execve(path, arguments, environment);
}

static int redirected_execvpe(const char *file, char *const arguments[],
                              char *const environment[]) {
    before_exec();
    return libc.execvpe(file, arguments, environment);
}

static int redirected_execv(const char *path, char *const arguments[]) {
    return redirected_execve(path, arguments, environ);
}

static int redirected_execvp(const char *file, char *const arguments[]) {
    return redirected_execvpe(file, arguments, environ);
}

enum list_form { EXECL, EXECLE, EXECLP };

static int exec_list(enum list_form form, const char *path, char *first, va_list rest) {
    size_t count = 0;
    va_list counted;
    va_copy(counted, rest);
    for (const char *word = first; word; word = va_arg(counted, char *)) count++;
    va_end(counted);
    char *arguments[count + 1]; /* a child of vfork may not allocate */
    arguments[0] = first;
    for (size_t i = 1; i <= count; i++) arguments[i] = va_arg(rest, char *);
    if (form == EXECLP) return redirected_execvp(path, arguments);
    return redirected_execve(path, arguments, form == EXECLE ? va_arg(rest, char **) : environ);
}

static int redirected_execl(const char *path, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(EXECL, path, first, rest);
    va_end(rest);
    return result;
}

static int redirected_execle(const char *path, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(EXECLE, path, first, rest);
    va_end(rest);
    return result;
}

static int redirected_execlp(const char *file, char *first, ...) {
    va_list rest;
    va_start(rest, first);
    int result = exec_list(EXECLP, file, first, rest);
    va_end(rest);
    return result;
}

/* A sanitizer's or a preloaded library's definition comes first. But an executable that takes the
 * function's address has a stub under its name, which would lead back here. */
static void *find_original(void *library, const char *name) {
    void *first = dlsym(RTLD_DEFAULT, name);
    Dl_info place;
    const ElfW(Sym) *symbol = NULL;
    dladdr1(first, &place, (void **)&symbol, RTLD_DL_SYMENT);
    return symbol && symbol->st_shndx != SHN_UNDEF ? first : dlsym(library, name);
}

/* Defining _exit here would not do: a library that dlopen loads comes after the C library. */
void oriel_platform_on_immediate_exit(void (*on_exit)(int status), void (*on_exec)(void)) {
    if (!before_exit) {
        void *library = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) return; /* a static executable */
        *(void **)&libc.exit = find_original(library, "_exit");
        *(void **)&libc.quick_exit = find_original(library, "quick_exit");
        *(void **)&libc.execve = find_original(library, "execve");
        *(void **)&libc.execvpe = find_original(library, "execvpe");
        before_exit = on_exit;
        before_exec = on_exec;
        at_quick_exit(during_quick_exit);
    }
    const struct oriel_redirection redirections[] = {
        {"_exit", (uintptr_t)redirected_exit},
        {"_Exit", (uintptr_t)redirected_exit},
        {"quick_exit", (uintptr_t)redirected_quick_exit},
        {"execl", (uintptr_t)redirected_execl},
        {"execle", (uintptr_t)redirected_execle},
        {"execlp", (uintptr_t)redirected_execlp},
        {"execv", (uintptr_t)redirected_execv},
        {"execve", (uintptr_t)redirected_execve},
        {"execvp", (uintptr_t)redirected_execvp},
        {"execvpe", (uintptr_t)redirected_execvpe},
        {NULL, 0},
    };
    oriel_redirect_calls(redirections);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern FILE *_IO_list_all;
void _IO_list_lock(void);
void _IO_list_unlock(void);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* fflush(NULL) locks every stream, and a reader keeps its stream locked until input comes. */
void oriel_platform_flush_streams(void) {
    _IO_list_lock();
    for (FILE *stream = _IO_list_all; stream; stream = stream->_chain)
        if (__fpending(stream) > 0) fflush(stream);
    _IO_list_unlock();
    oriel_platform_flush_fortran_units();
}
