/* Two findings that a program can run past, and then the ending that argv[1] names. All PEs make
 * the first, many times. Only the last PE makes the second. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long words[4];

__attribute__((noinline)) static void put_misaligned(void) {
    shmem_long_put((long *)(void *)((char *)words + 1), &(long){1}, 1, shmem_my_pe()); // first
    shmem_quiet();
}

__attribute__((noinline)) static void library_entry(void) {
    put_misaligned();
    shmem_fence();
}

__attribute__((noinline)) static void put_overlapping(void) {
    shmem_long_put(words, words + 1, 2, shmem_my_pe()); // second
    shmem_quiet();
}

int main(int argc, char **argv) {
    const char *ending = argv[argc - 1];
    if (!strcmp(ending, "early")) shmem_barrier_all();
    shmem_init();
    int me = shmem_my_pe();
    for (int i = 0; i < 1000 && strcmp(ending, "last_only") != 0; i++) library_entry();
    if (me == shmem_n_pes() - 1) put_overlapping();
    shmem_barrier_all();
    if (!strcmp(ending, "last_only") && me == 0) shmem_global_exit(0);
    if (!strcmp(ending, "bad_pe")) shmem_long_p(words, 1, 1000);
    if (!strcmp(ending, "unfinalized")) return 0;
    shmem_finalize();
    printf("PE %d is done\n", me);
    return strcmp(ending, "fails") ? 0 : 7;
}
