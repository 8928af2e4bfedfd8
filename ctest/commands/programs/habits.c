/* What programs for other libraries do, and the standard does not allow. */
#define SHMEMX_UNPREFIXED_NAMES
#include "expect.h"

#include <shmemx.h>

long library_sum(long *cells);

static void strides(int next) {
    static long words[6], put[6];
    long got[6] = {0};
    for (int i = 0; i < 6; i++) words[i] = 10 * my_pe() + i;
    shmem_barrier_all();
    shmem_long_iget(got, words + 5, 1, -2, 3, next);
    for (int i = 0; i < 3; i++) EXPECT_EQ(got[i], 10 * next + 5 - 2 * i);
    shmem_long_iget(got + 2, words + 1, -1, 0, 3, next);
    for (int i = 0; i < 3; i++) EXPECT_EQ(got[i], 10 * next + 1);
    shmem_long_ibput(put + 2, (long[]){1, 2, 3, 4}, -2, 2, 2, 2, next);
    shmem_long_iput(put + 4, (long[]){7, 8, 9}, 0, 1, 3, next);
    shmem_barrier_all();
    const long expected[] = {3, 4, 1, 2, 9, 0};
    for (int i = 0; i < 6; i++) EXPECT_EQ(put[i], expected[i]);
}

static void signed_atomics(int next) {
    static int narrow = -1;
    static long long wide = -8;
    EXPECT_EQ(shmem_int_atomic_fetch_and(&narrow, -4, next), -1);
    shmem_ctx_longlong_atomic_xor(SHMEM_CTX_DEFAULT, &wide, -1, next);
    shmem_barrier_all();
    EXPECT_EQ(narrow, -4);
    EXPECT_EQ(wide, 7);
}

int main(void) {
    shmem_init();
    double start = shmemx_wtime();
    EXPECT_EQ(my_pe(), shmem_my_pe());
    EXPECT_EQ(num_pes(), shmem_n_pes());
    shmem_udcflush();
    shmem_set_cache_line_inv(&start);
    strides((my_pe() + 1) % num_pes());
    signed_atomics((my_pe() + 1) % num_pes());
    EXPECT(shmem_align(24, 8) == NULL);
    EXPECT(shmem_malloc(8 << 20) == NULL); /* the test sets a smaller heap */
    long *cells = shmem_calloc(2, sizeof *cells);
    cells[0] = my_pe() + 1;
    shmem_barrier_all();
    EXPECT_EQ(library_sum(cells), num_pes() * (num_pes() + 1) / 2);
    EXPECT(shmemx_wtime() > start && shmemx_wtime() < start + 60);
    shmem_finalize();
    shmem_finalize();
    return 0;
}
