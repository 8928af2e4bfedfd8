/* What PyPI's MPICH takes from glibc and musl lacks, so that CI can run that MPI on musl. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

void *__curbrk, *__free_hook, *__malloc_hook, *__memalign_hook, *__realloc_hook;

int __getpagesize(void) { return (int)sysconf(_SC_PAGESIZE); }

int __register_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void)) {
    return pthread_atfork(prepare, parent, child);
}

void *__sched_cpualloc(size_t cores) { return calloc(cores / 64 + 1, sizeof(uint64_t)); }
void __sched_cpufree(void *set) { free(set); }

int random_r(void *state, int32_t *result) {
    (void)state;
    *result = (int32_t)random();
    return 0;
}

int initstate_r(unsigned seed) {
    srandom(seed);
    return 0;
}

int backtrace(void) { return 0; }
char **backtrace_symbols(void) { return NULL; }
int malloc_trim(void) { return 0; }
