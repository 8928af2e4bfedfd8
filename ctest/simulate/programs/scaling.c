/* 800 s of work, which the PEs share. The argument adds something that does not scale. */
#include <pthread.h>
#include <shmem.h>
#include <string.h>
#include <unistd.h>

static long word;

static void *get_from_thread(void *unused) {
    shmem_long_g(&word, 0);
    return unused;
}

int main(int argc, char **argv) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    const char *flaw = argc > 1 ? argv[1] : "";
    int me = shmem_my_pe(), pes = shmem_n_pes();
    sleep(800U / (unsigned)pes);
    shmem_sync_all();
    if (!strcmp(flaw, "gets") && me == 0)
        for (int i = 0; i < 100; i++) shmem_long_g(&word, pes - 1); /* the gets */
    if (!strcmp(flaw, "serial") && me == pes - 1) sleep(800);
    if (!strcmp(flaw, "thread")) {
        pthread_t thread;
        pthread_create(&thread, NULL, get_from_thread, NULL);
        pthread_join(thread, NULL);
    }
    shmem_barrier_all(); /* the barrier */
    if (!strcmp(flaw, "global_exit") && me == 0) shmem_global_exit(0);
    if (strcmp(flaw, "no_finalize") != 0) shmem_finalize();
    return 0;
}
