/* Correct programs that a schedule cannot fully control. The argument names one. */
#include "expect.h"

#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static _Atomic long flag;
static long total;
static int me, pes;
static const char *path;

static void raise_flag(int pe) { shmem_long_atomic_set((long *)&flag, 1, pe); }

/* Each PE's update may still be under way when it starts to spin. */
static void spin(bool sleeps) {
    for (long round = 1; round <= 20; round++) {
        shmem_long_atomic_inc((long *)&flag, (me + 1) % pes);
        while (flag < round)
            if (sleeps) usleep(1000);
    }
}

static void call_mpi(void) {
    int sum, one = 1;
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(sum, pes);
}

/* PE 0 reads what PE 1 writes only after PE 0's flag has come. */
static void read_input(void) {
    if (me == 0) raise_flag(1);
    if (me == 1) shmem_long_wait_until((long *)&flag, SHMEM_CMP_EQ, 1);
    if (me > 1) return;
    FILE *file = fopen(path, me == 0 ? "r" : "w");
    EXPECT(file);
    EXPECT_EQ(me == 0 ? fgetc(file) : fputc('x', file), 'x');
    fclose(file);
}

static void *signal_next_pe(void *unused) {
    raise_flag((me + 1) % pes);
    return unused;
}

static void *store_once_file_exists(void *unused) {
    while (access(path, F_OK)) usleep(1000);
    flag = 1;
    return unused;
}

static void wait_for_thread(void *(*body)(void *)) {
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, body, NULL), 0);
    shmem_long_wait_until((long *)&flag, SHMEM_CMP_EQ, 1);
    pthread_join(thread, NULL);
}

static void on_message(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
    flag = 1;
}

static void send_message(void) {
    int id = shmemx_am_register(on_message, NULL);
    shmemx_am_send(id, NULL, 0, (me + 1) % pes);
    shmem_long_wait_until((long *)&flag, SHMEM_CMP_EQ, 1);
}

int main(int argc, char **argv) {
    EXPECT(argc > 1);
    path = argv[2];
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    me = shmem_my_pe();
    pes = shmem_n_pes();
    shmem_long_atomic_inc(&total, 0);
    if (!strcmp(argv[1], "spin")) spin(false);
    if (!strcmp(argv[1], "sleep")) spin(true);
    if (!strcmp(argv[1], "mpi")) call_mpi();
    if (!strcmp(argv[1], "input")) read_input();
    if (!strcmp(argv[1], "thread_calls")) wait_for_thread(signal_next_pe);
    if (!strcmp(argv[1], "thread_stores")) wait_for_thread(store_once_file_exists);
    if (!strcmp(argv[1], "messages")) send_message();
    shmem_long_atomic_inc(&total, 0);
    shmem_barrier_all();
    if (me == 0) printf("total %ld\n", total);
    shmem_finalize();
    return 0;
}
