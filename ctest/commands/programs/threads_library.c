/* A shared library that uses OpenSHMEM and OpenMP. */
#include <shmem.h>

int count_threads_of_job(int threads_per_pe) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_FUNNELED, &provided);
    int *count = shmem_calloc(1, sizeof *count);
    int threads = 0;
#pragma omp parallel num_threads(threads_per_pe) reduction(+ : threads)
    threads++;
    shmem_int_atomic_add(count, threads, 0);
    shmem_barrier_all();
    threads = shmem_int_g(count, 0);
    shmem_finalize();
    return threads;
}
