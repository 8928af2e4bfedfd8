/* A program for OpenSHMEM 1.4 or 1.5 that has its own uses for the names of later versions. */
#ifndef SHMEMX_MINOR_VERSION
#define SHMEMX_MINOR_VERSION 4
#endif

#include <pshmemx.h>
#include <stdio.h>

enum { SHMEM_CTX_SESSION_BATCH, shmem_signal_add, shmem_long_ibput, shmem_sum_inscan };
typedef int shmem_ctx_session_config_t;
int shmem_pe_quiet(int pe) { return pe; }

#if SHMEM_MINOR_VERSION < 5
enum { SHMEM_TEAM_WORLD, SHMEM_SIGNAL_SET, shmem_broadcast, shmem_atomic_fetch_or_nbi };
typedef int shmem_team_t;
int shmem_int_alltoall(const int *word) { return *word; }
static int shmem_wait_until_all(int word) { return word; }
#endif

int main(void) {
    static int word;
    shmem_init();
    shmem_ctx_int_atomic_add(SHMEM_CTX_DEFAULT, &word, 3, 0);
    shmem_barrier_all();
    int seen = shmem_pe_quiet(word);
#if SHMEM_MINOR_VERSION < 5
    seen = shmem_wait_until_all(shmem_int_alltoall(&seen));
#else
    shmem_team_sync(SHMEM_TEAM_WORLD);
#endif
    shmem_finalize();
    printf("%d.%d\n", SHMEM_MAJOR_VERSION, SHMEM_MINOR_VERSION);
    return seen != 3;
}
