/* PE 0 adds the parts as they come, and floating-point sums depend on the order. */
// says: changed the output
// pes: 3
#include "../../check/corpus/corpus.h"

static double parts[3];
static uint64_t arrived[3];

static void run(void) {
    double mine = me == 1 ? -1e16 : 1, sum = 1e16;
    if (me > 0) {
        shmem_double_put_signal(&parts[me], &mine, 1, &arrived[me], 1, SHMEM_SIGNAL_SET, 0);
        return;
    }
    int added[3] = {1};
    for (size_t i = 1; i < 3; i++) {
        size_t pe = i;
        if (!fixed) pe = shmem_uint64_wait_until_any(arrived, 3, added, SHMEM_CMP_EQ, 1);
        shmem_signal_wait_until(&arrived[pe], SHMEM_CMP_EQ, 1);
        added[pe] = 1;
        sum += parts[pe];
    }
    printf("sum %g\n", sum);
}
