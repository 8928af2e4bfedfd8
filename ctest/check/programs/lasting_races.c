/* Races stay visible after a long history, and among PEs that use shmem_ptr. */
#include "handoffs.h"

#include <sched.h>
#include <stdatomic.h>

enum { PUTS = 150000, FEW = 1000 };

static int cells[PUTS];

/* Fenced puts to `distinct` words lie between the first put and its flag. */
static void bury(struct parcel *parcel, int distinct) {
    shmem_barrier_all();
    if (me == 0) {
        shmem_int_p(&parcel->data, 7, 1);
        for (int i = 0; i < PUTS; i++) {
            shmem_int_p(&cells[i % distinct], i, 1);
            shmem_fence();
        }
        shmem_int_atomic_set(&parcel->flag, 1, 1);
    }
    shmem_sync_all();
    if (me == 1 && fixed) await(parcel);
}

/* Each signal replaces the one before it, which must still vouch for its own data. */
static void many_signals(void) {
    enum { SIGNALS = 40000 };
    static uint64_t signal;
    int seven = 7;
    shmem_barrier_all();
    for (int i = 0; me == 0 && i < SIGNALS; i++)
        shmem_int_put_signal(&cells[i], &seven, 1, &signal, 1, SHMEM_SIGNAL_ADD, 1);
    if (me == 0) return;
    shmem_signal_wait_until(&signal, SHMEM_CMP_EQ, SIGNALS);
    for (int i = 0; i < SIGNALS; i++) use(cells[i]);
}

static void flag_through_pointer(void) {
    static int data;
    static atomic_int flag;
    atomic_int *theirs = shmem_ptr(&flag, 1);
    shmem_barrier_all();
    if (me == 0) {
        if (!fixed) *theirs = 1;
        shmem_int_p(&data, 7, 1);
        shmem_quiet();
        if (fixed) *theirs = 1;
        return;
    }
    while (!flag) sched_yield();
    use(shmem_int_g(&data, 1)); // races
}

int main(int argc, char **argv) {
    static struct parcel under_live_puts, under_garbage;
    (void)argv;
    start(argc);
    bury(&under_live_puts, PUTS);
    if (me == 1) use(shmem_int_g(&under_live_puts.data, 1)); // races
    bury(&under_garbage, FEW);
    if (me == 1) use(shmem_int_g(&under_garbage.data, 1)); // races
    many_signals();
    flag_through_pointer();
    shmem_finalize();
    return 0;
}
