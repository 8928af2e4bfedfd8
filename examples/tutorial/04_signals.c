// Lesson 4. A put with a signal delivers data and then a flag, in one call. Here a running total
// travels once around the ring of PEs.
#include <shmem.h>
#include <stdio.h>

static long total;
static uint64_t arrived;

static void pass_on(long value, int pe) {
    shmem_long_put_signal(&total, &value, 1, &arrived, 1, SHMEM_SIGNAL_SET, pe);
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe();
    int right = (me + 1) % shmem_n_pes();

    if (me == 0) pass_on(0, right);
    shmem_signal_wait_until(&arrived, SHMEM_CMP_EQ, 1); // once the signal is here, so is the data
    if (me == 0)
        printf("The PEs' numbers add up to %ld\n", total);
    else
        pass_on(total + me, right);

    shmem_finalize();
    return 0;
}
