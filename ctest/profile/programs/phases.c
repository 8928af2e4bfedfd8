// PE 0 does one thing in each region. It prints how many nanoseconds it slept there, which it does
// inside each send that the library makes for it. However the machine schedules it, the profile
// must give at least that much to the region's part.
#include <mpi.h>
#include <shmemx.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { STEPS = 20, NAP_US = 2000, COPY_BYTES = 4096 };

static _Thread_local int naps_in_sends;
static long word, slept;
static char *block, source[COPY_BYTES];

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static void nap(void) {
    long begin = now();
    usleep(NAP_US);
    slept += now() - begin;
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (naps_in_sends) nap();
    return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

static void get(void) { shmem_long_g(&word, 1); }
static void atomic(void) { shmem_long_atomic_fetch_inc(&word, 1); }

static void put_and_quiet(void) {
    shmem_long_p(&word, 1, 1);
    shmem_quiet();
}

static void barrier(void) { shmem_barrier_all(); }

static void phase(const char *name, void (*step)(void)) {
    slept = 0;
    shmemx_region_begin(name);
    naps_in_sends = 1;
    for (int i = 0; i < STEPS; i++) step();
    naps_in_sends = 0;
    shmemx_region_end();
    printf("%s %ld\n", name, slept);
}

static void copy(void) { shmem_putmem(block, source, COPY_BYTES, 0); }

int main(int argc, char **argv) {
    shmem_init();
    block = shmem_malloc(COPY_BYTES);
    if (argc > 1) {
        for (long i = strtol(argv[1], NULL, 10); i > 0; i--) copy();
    } else if (shmem_my_pe() == 0) {
        phase("compute", nap);
        phase("get", get);
        phase("atomic", atomic);
        phase("quiet", put_and_quiet);
        phase("wait", barrier);
    } else {
        for (int i = 0; i < STEPS; i++) barrier();
    }
    shmem_finalize();
    return 0;
}
