// Faults for the pictures of --report. The first argument names one, and the second is a count.
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static long data[64], flag, ack, done, locks[4], sink;
static int me, npes;

// The flag can overtake the data, after many rounds that are in order.
static void unfenced(int rounds) {
    for (int round = 0; round < rounds; round++) {
        shmem_long_p(&data[round % 64], round, (me + 1) % npes);
        shmem_barrier_all(); // each round
    }
    if (me == 0) {
        shmem_long_p(&data[7], 42, npes - 1);      // writes data
        shmem_long_atomic_set(&flag, 1, npes - 1); // sets flag
    } else if (me == npes - 1) {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1); // awaits flag
        sink = shmem_long_g(&data[7], me);             // reads data
    }
}

// The first access has left PE 0's trail by the time of the second.
static void forgotten(int waits) {
    if (me == 0) {
        shmem_long_p(&data[7], 42, 1); // long ago
        for (int i = 0; i < waits; i++) shmem_long_wait_until(&ack, SHMEM_CMP_EQ, 0);
        for (int i = 0; i < waits; i++) shmem_long_atomic_inc(&ack, 1);
        shmem_long_atomic_set(&flag, 1, 1);
    } else if (me == 1) {
        shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
        sink = shmem_long_g(&data[7], 1); // much later
    }
}

// PE 1 stores between two of its calls. A file tells PE 0 of that, which orders nothing.
static void late_store(const char *file) {
    if (me == 1) {
        shmem_long_atomic_set(&ack, 1, 0); // acknowledges
        data[0] = 0;                       // clears
        shmem_long_p(&done, 1, 0);         // goes on
        fclose(fopen(file, "w"));
    } else if (me == 0) {
        shmem_long_wait_until(&ack, SHMEM_CMP_EQ, 1);
        while (access(file, F_OK)) usleep(1000);
        shmem_long_p(&data[0], 1, 1); // sends again
    }
}

static void freed_early(void) {
    long *source = calloc(4, sizeof *source);
    shmem_long_put_nbi(data, source, 4, 1); // still reads
    shmem_fence();
    free(source);
}

static void lock_cycle(void) {
    shmem_set_lock(&locks[me]); // first lock
    shmem_barrier_all();
    shmem_set_lock(&locks[(me + 1) % npes]); // second lock
}

static void mismatch(void) {
    if (me == 1)
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &flag, &ack, 1); // reduces
    else
        shmem_barrier_all(); // meets
}

int main(int argc, char **argv) {
    const char *fault = argv[1], *argument = argc > 2 ? argv[2] : "1";
    int count = (int)strtol(argument, NULL, 10);
    shmem_init();
    me = shmem_my_pe();
    npes = shmem_n_pes();
    if (!strcmp(fault, "unfenced")) unfenced(count);
    if (!strcmp(fault, "forgotten")) forgotten(count);
    if (!strcmp(fault, "late-store")) late_store(argument);
    if (!strcmp(fault, "freed-early") && me == 0) freed_early();
    if (!strcmp(fault, "lock-cycle")) lock_cycle();
    if (!strcmp(fault, "mismatch")) mismatch();
    for (int pe = 0; !strcmp(fault, "bad-pe") && me == 0 && pe <= npes; pe++)
        shmem_long_p(&flag, 1, pe); // one too far
    if (!strcmp(fault, "two")) {
        shmem_long_p(&flag, me, 0);
        shmem_barrier_all();
        shmem_long_p(&ack, me, 1);
    }
    if (!strcmp(fault, "crash") && me == 0) {
        shmem_long_p(&flag, 1, 1);
        abort(); // aborts
    }
    shmem_finalize();
    return 0;
}
