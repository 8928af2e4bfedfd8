/* Shows liboriel a host that the test describes. MPI and the C library still see the real one.
 *   MOCK_PROC      a folder whose files stand in for those of /proc. The file NAME.RANK, if it is
 *                  there, stands in for NAME on that PE.
 *   MOCK_PINS      "once" if the adapter's MPI pins the heap once, "each" if it is charged for each
 *                  window, and "never" if it has an adapter but does not use it.
 *   MOCK_ULIMIT_L  ulimit -l in MiB. A window beyond it crashes, as MPI may. */
#define _GNU_SOURCE
#include "expect.h"

#include <dlfcn.h>
#include <mpi.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static size_t pinned;
static char *heap;

static int is_oriel(void *caller) {
    Dl_info module;
    return dladdr(caller, &module) && strstr(module.dli_fname, "liboriel.so");
}

static int pins(const char *how) {
    const char *wanted = getenv("MOCK_PINS");
    return wanted && !strcmp(wanted, how);
}

static rlim_t pin_limit(void) {
    const char *mib = getenv("MOCK_ULIMIT_L");
    return mib ? strtoul(mib, NULL, 10) << 20 : RLIM_INFINITY;
}

static void pin(char *base, size_t size) {
    enum { TOUCHED = 8 << 20 }; /* the rest would only cost the test time */
    if (!pins("once") && !pins("each")) return;
    if (base != heap || !pinned || pins("each")) pinned += size;
    EXPECT(pinned <= pin_limit());
    if (base == heap) memset(base, 0, size < TOUCHED ? size : TOUCHED);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each library has its own names

FILE *fopen(const char *path, const char *mode) {
    FILE *(*next)(const char *, const char *);
    *(void **)&next = dlsym(RTLD_NEXT, "fopen");
    if (strncmp(path, "/proc/", 6) != 0 || !is_oriel(__builtin_return_address(0)))
        return next(path, mode);
    if (!strcmp(path, "/proc/self/status")) {
        static char status[64];
        snprintf(status, sizeof status, "VmPin:\t%8zu kB\nCapEff:\t0000\n", pinned >> 10);
        return fmemopen(status, strlen(status), "r");
    }
    const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("PMIX_RANK");
    char mock[4096];
    snprintf(mock, sizeof mock, "%s%s.%s", getenv("MOCK_PROC"), strrchr(path, '/'), rank);
    FILE *file = next(mock, mode);
    *strrchr(mock, '.') = '\0';
    if (!file) file = next(mock, mode);
    return file ? file : next(path, mode);
}

int access(const char *path, int mode) {
    if (!strcmp(path, "/dev/infiniband") && is_oriel(__builtin_return_address(0)))
        return getenv("MOCK_PINS") ? 0 : -1;
    int (*next)(const char *, int);
    *(void **)&next = dlsym(RTLD_NEXT, "access");
    return next(path, mode);
}

int getrlimit(__rlimit_resource_t resource, struct rlimit *limit) {
    int code = prlimit(0, resource, NULL, limit);
    if (resource == RLIMIT_MEMLOCK && is_oriel(__builtin_return_address(0)))
        limit->rlim_cur = pin_limit();
    return code;
}

int MPI_Win_allocate(MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base,
                     MPI_Win *window) {
    int code = PMPI_Win_allocate(size, unit, info, comm, base, window);
    heap = *(char **)base;
    pin(heap, size);
    return code;
}

int MPI_Win_create(void *base, MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm,
                   MPI_Win *window) {
    pin(base, size);
    return PMPI_Win_create(base, size, unit, info, comm, window);
}

/* Oriel frees all of its windows together. */
int MPI_Win_free(MPI_Win *window) {
    pinned = 0;
    return PMPI_Win_free(window);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
