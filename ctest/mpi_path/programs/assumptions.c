/* What the MPI path relies on and MPI does not promise, in pure MPI: a failure here is the MPI's.
 *  1. Different atomic operations on one word, through one window, are atomic with each other.
 *  2. Windows over the same memory carry traffic at once, and each sees what the others complete.
 */
#include "expect.h"
#include "workarounds.h"

#include <mpi.h>
#include <shmem.h>
#include <string.h>

enum { BYTES = 1 << 20, WINDOWS = 3, BATCH = 16, MIN_BATCHES = 1, WORDS = 4096 };

static const double seconds = 0.3;
static int rank, size;
static MPI_Win windows[WINDOWS];

static int keep_going(double start, uint64_t rounds) {
    return rounds < MIN_BATCHES * BATCH || MPI_Wtime() - start < seconds;
}

static uint64_t fetch_and_op(MPI_Op op, uint64_t operand, int target, MPI_Aint word) {
    uint64_t old;
    MPI_Fetch_and_op(&operand, &old, MPI_UINT64_T, target, word * 8, op, windows[0]);
    MPI_Win_flush(target, windows[0]);
    return old;
}

/* The low half counts, by sums and by compare-and-swap. In the high half each rank flips a bit. */
static void mixed_atomics(void) {
    const uint64_t mine = (uint64_t)1 << (32 + rank);
    uint64_t added = 0, total, rounds = 0;
    for (double start = MPI_Wtime(); keep_going(start, rounds); rounds++) {
        MPI_Op set = bitwise_by_swap ? MPI_SUM : rounds % 2 ? MPI_BOR : MPI_BXOR;
        EXPECT(!(fetch_and_op(set, mine, 0, 0) & mine));
        uint64_t guess = fetch_and_op(MPI_SUM, 1, 0, 0) + 1, next = guess + 1, seen;
        MPI_Compare_and_swap(&next, &guess, &seen, MPI_UINT64_T, 0, 0, windows[0]);
        MPI_Win_flush(0, windows[0]);
        added += 1 + (seen == guess);
        uint64_t old = bitwise_by_swap ? fetch_and_op(MPI_SUM, -mine, 0, 0)
                                       : fetch_and_op(MPI_BAND, ~mine, 0, 0);
        EXPECT(old & mine);
    }
    MPI_Allreduce(&added, &total, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(fetch_and_op(MPI_NO_OP, 0, 0, 0), total);
}

/* Each window writes a part that ends in mid-word, beside a counter of atomics, and the next window
 * reads it back. */
static void overlapping_windows(void) {
    static unsigned char sent[WINDOWS][WORDS * 8], got[WORDS * 8];
    int target = (rank + 1) % size;
    uint64_t rounds = 0;
    for (double start = MPI_Wtime(); keep_going(start, rounds); rounds++) {
        int bytes = rounds % BATCH ? 3 + (int)(rounds % 50) : WORDS * 8 - 3;
        for (int w = 0; w < WINDOWS; w++) {
            memset(sent[w], (int)(rounds * WINDOWS + w), bytes);
            MPI_Put(sent[w], bytes, MPI_BYTE, target, 16 + w * bytes, bytes, MPI_BYTE, windows[w]);
        }
        EXPECT_EQ(fetch_and_op(MPI_SUM, 1, target, 1), rounds);
        for (int w = 0; w < WINDOWS; w++) {
            MPI_Win reader = windows[(w + 1) % WINDOWS];
            MPI_Win_flush_all(windows[w]);
            MPI_Get(got, bytes, MPI_BYTE, target, 16 + w * bytes, bytes, MPI_BYTE, reader);
            MPI_Win_flush(target, reader);
            EXPECT(memcmp(got, sent[w], bytes) == 0);
        }
    }
}

/* Oriel only starts and ends MPI, so that it is set up as for any job. */
int main(void) {
    char *base;
    shmem_init();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Win_allocate(BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&base, &windows[0]);
    memset(base, 0, BYTES);
    for (int w = 1; w < WINDOWS; w++)
        MPI_Win_create(base, BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &windows[w]);
    for (int w = 0; w < WINDOWS; w++) MPI_Win_lock_all(MPI_MODE_NOCHECK, windows[w]);
    MPI_Barrier(MPI_COMM_WORLD);
    mixed_atomics();
    overlapping_windows();
    MPI_Barrier(MPI_COMM_WORLD);
    for (int w = WINDOWS - 1; w >= 0; w--) {
        MPI_Win_unlock_all(windows[w]);
        MPI_Win_free(&windows[w]);
    }
    shmem_finalize();
    return 0;
}
