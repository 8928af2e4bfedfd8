/* What the GNU C library lets one see of the end of a process. */
#include "platform/process_exit.h"

#include "platform/code_owner.h"
#include "platform/exit_wrappers.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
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

/* A sanitizer's or a preloaded library's definition comes first. But an executable that takes the
 * function's address has a stub under its name, which would lead back to the wrapper. */
static void *find_original(const char *name) {
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (!libc) return NULL; /* a static executable */
    void *first = dlsym(RTLD_DEFAULT, name);
    Dl_info place;
    const ElfW(Sym) *symbol = NULL;
    dladdr1(first, &place, (void **)&symbol, RTLD_DL_SYMENT);
    return symbol && symbol->st_shndx != SHN_UNDEF ? first : dlsym(libc, name);
}

/* NULL unless the program's calls go to liboriel_exit. They do not if dlopen has loaded that
 * library, since it then comes after the C library. */
static oriel_watch_exits_fn *find_interposer(void) {
    union {
        void *address;
        oriel_watch_exits_fn *function;
    } watch = {dlsym(RTLD_DEFAULT, "shmemx_oriel_watch_exits")};
    Dl_info interposer, first;
    bool comes_first = watch.address && dladdr(watch.address, &interposer) &&
                       dladdr(dlsym(RTLD_DEFAULT, "_exit"), &first) &&
                       first.dli_fbase == interposer.dli_fbase;
    return comes_first ? watch.function : NULL;
}

static bool is_loaded_before_libc(void) {
    for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next) {
        if (strstr(module->l_name, "liboriel.")) return true;
        if (strstr(module->l_name, LIBC_SO)) break;
    }
    return false;
}

/* The system's libraries end only their own child processes, unless they hold an interpreter. A
 * program that was not linked with Oriel may well be one. */
static bool may_exit_for_program(const char *module) {
    enum oriel_code_owner owner = oriel_module_owner(module);
    if (owner != ORIEL_OWNER_SYSTEM) return owner != ORIEL_OWNER_RUNTIME;
    return strstr(module, "libpython") || !is_loaded_before_libc();
}

void oriel_platform_on_immediate_exit(void (*on_exit)(int status), void (*on_exec)(void),
                                      bool may_redirect) {
    static bool started, redirects;
    if (!started) {
        started = true;
        oriel_watch_exits_fn *watch = find_interposer();
        redirects = !watch && may_redirect && oriel_find_wrapped_exits(find_original);
        if (redirects) watch = oriel_watch_exits;
        if (watch) watch(on_exit, on_exec);
    }
    if (redirects) oriel_redirect_calls_of(oriel_exit_wrappers(), may_exit_for_program);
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
