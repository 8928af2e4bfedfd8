/* Usage: own_mpi CASE. A program that calls MPI_Init, and what it may expect of MPI_Finalize. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

enum { BYTES = 1 << 20 };

static int rank, callbacks;

static bool finalized(void) {
    int flag;
    MPI_Finalized(&flag);
    return flag;
}

static int callback(MPI_Comm comm, int key, void *turn, void *state) {
    (void)comm, (void)key, (void)state;
    EXPECT(!finalized());
    EXPECT_EQ(callbacks++, *(int *)turn);
    int code = MPI_Barrier(MPI_COMM_WORLD);
    /* One rank is still inside MPI when the other goes on to close its connections. */
    int arrived;
    for (double end = MPI_Wtime() + 0.05; rank == 1 && MPI_Wtime() < end;)
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &arrived, MPI_STATUS_IGNORE);
    return code;
}

/* It calls MPI_COMM_SELF's callbacks, the newest first, and gives the attached buffer back. */
static void finalize_and_check(void) {
    static int turns[] = {1, 0};
    for (int i = 0, key; i < 2; i++) {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, callback, &key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, key, &turns[i]);
        MPI_Comm_free_keyval(&key);
    }
    static char data[BYTES], buffer[2 * BYTES];
    if (rank == 0) {
        memset(data, 7, BYTES);
        MPI_Buffer_attach(buffer, sizeof buffer);
        MPI_Bsend(data, BYTES, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        usleep(200000);
        MPI_Recv(data, BYTES, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        EXPECT(data[0] == 7 && data[BYTES - 1] == 7);
    }
    EXPECT_EQ(MPI_Finalize(), MPI_SUCCESS);
    memset(buffer, 0, sizeof buffer);
    EXPECT(finalized() && callbacks == 2);
}

static void use_shmem(void) {
    static long one = 1, sum;
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &one, 1);
    EXPECT_EQ(sum, shmem_n_pes());
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 2);
    const char *name = argv[1];
    if (!strcmp(name, "at_exit")) atexit(finalize_and_check);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!strcmp(name, "fails_before") && rank == 0) return 3;
    shmem_init();
    if (!strcmp(name, "first")) finalize_and_check();
    if (!strcmp(name, "aborts") && rank == 0) MPI_Abort(MPI_COMM_WORLD, 3);
    use_shmem();
    shmem_finalize();
    if (!strcmp(name, "first")) {
        shmem_init();
        use_shmem();
        shmem_finalize();
    } else if (!strcmp(name, "last")) {
        finalize_and_check();
        int really;
        PMPI_Finalized(&really);
        EXPECT(really);
    } else if (!strcmp(name, "fails_after")) {
        if (rank == 0) return 3;
        MPI_Barrier(MPI_COMM_WORLD);
    } else if (!strcmp(name, "too_late")) {
        MPI_Finalize();
        shmem_init();
    }
    return 0;
}
