/* The last PE joins a series of broadcasts or scans only when PE 0 has stalled, and says how far PE
 * 0 had got. A slow machine can only make that number smaller. PE 0 says how many of its sends
 * waited for their receiver. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <unistd.h>

enum { CALLS = 1500, WIDE = 2048 };

static long done, source[WIDE], dest[WIDE], synchronous_sends;
static shmem_team_t twin;

int MPI_Issend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
               MPI_Request *request) {
    synchronous_sends++;
    return PMPI_Issend(data, count, type, rank, tag, comm, request);
}

static long broadcast(long call) {
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, source, 1, 0);
    return call;
}

static long wide_broadcast(long call) {
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest, source, WIDE, 0);
    return call;
}

static long on_two_teams(long call) {
    shmem_long_broadcast(call % 2 ? twin : SHMEM_TEAM_WORLD, dest, source, 1, 0);
    return call;
}

static long inclusive_scan(long call) {
    shmem_long_sum_inscan(SHMEM_TEAM_WORLD, dest, source, 1);
    return call * (shmem_my_pe() + 1);
}

static long exclusive_scan(long call) {
    shmem_long_sum_exscan(SHMEM_TEAM_WORLD, dest, source, 1);
    return call * shmem_my_pe();
}

/* `collective` returns what it must have left in dest. */
static void run(const char *name, long (*collective)(long call)) {
    done = synchronous_sends = 0;
    shmem_barrier_all();
    if (shmem_my_pe() == shmem_n_pes() - 1) {
        long ahead = -1;
        for (long before = -2; ahead != before; ahead = shmem_long_atomic_fetch(&done, 0)) {
            before = ahead;
            usleep(50000);
        }
        dprintf(STDOUT_FILENO, "ahead %s %ld\n", name, ahead);
    }
    for (long call = 1; call <= CALLS; call++) {
        source[0] = call;
        long expected = collective(call);
        EXPECT_EQ(dest[0], expected);
        __atomic_store_n(&done, call, __ATOMIC_RELEASE);
    }
    if (shmem_my_pe() == 0) dprintf(STDOUT_FILENO, "waits %s %ld\n", name, synchronous_sends);
    shmem_barrier_all();
}

int main(void) {
    shmem_init();
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, shmem_n_pes(), NULL, 0, &twin);
    run("broadcast", broadcast);
    run("wide", wide_broadcast);
    run("two-teams", on_two_teams);
    run("inscan", inclusive_scan);
    run("exscan", exclusive_scan);
    shmem_finalize();
    return 0;
}
