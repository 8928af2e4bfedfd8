// Loads of heap memory that was never written. With an argument it is written first. The lines
// marked "used" load from a block of which other parts are written.
#include "expect.h"

#include <fcntl.h>
#include <mpi.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { COUNT = 8 };

static bool fixed;
static int me, other;
static volatile long sink;

static void *new_block(size_t bytes, size_t written) {
    void *block = shmem_malloc(bytes);
    memset(block, 0, fixed ? bytes : written);
    return block;
}

static __attribute__((noinline)) long sum(const long *values) {
    long total = 0;
    for (int i = 0; i < COUNT; i++) total += values[i]; // wrong
    return total;
}

static void load_from_untouched_blocks(void) {
    int *numbers = new_block(COUNT * sizeof *numbers, 0), *one = new_block(sizeof *one, 0);
    unsigned char *letter = new_block(1, 0);
    long *zeros = shmem_calloc(COUNT, sizeof *zeros),
         *values = new_block(COUNT * sizeof *values, 0);
    sink = numbers[3]; // wrong
    sink = *one;       // wrong
    sink = *letter;    // wrong
    sink = sum(zeros); // the race detector now knows this instruction
    sink = sum(values);
}

static void use_unwritten_parts(void) {
    int *numbers = new_block(COUNT * sizeof *numbers, (COUNT - 1) * sizeof *numbers), total = 0;
    for (int i = 0; i < COUNT; i++) total += numbers[i]; // used
    sink = total;

    double *row = new_block(COUNT * sizeof *row, 4 * sizeof *row);
    row[0] = (row[3] + row[4]) / 2;       // used
    if (row[5] > row[1]) row[1] = row[2]; // used
    printf("%g\n", row[6]);               // used

    long *grown = shmem_realloc(shmem_calloc(1, sizeof *grown), 2 * sizeof *grown);
    if (fixed) grown[1] = 0;
    sink = grown[0] - grown[1]; // used
}

struct padded {
    char tag;
    long value;
};

struct pair {
    int set, unset;
};

static __attribute__((noinline)) long first_of(struct pair pair) { return pair.set; }

static void copy_partly_written_memory(void) {
    struct padded *padded = shmem_malloc(2 * sizeof *padded);
    padded->tag = 1;
    padded->value = 2;
    padded[1] = padded[0];
    struct padded local = padded[1];
    EXPECT_EQ(local.tag + local.value, 3);

    struct pair *pairs = shmem_malloc(2 * sizeof *pairs);
    pairs[0].set = 4;
    struct pair both[2] = {pairs[0], pairs[1]};
    EXPECT_EQ(first_of(both[0]) + first_of(pairs[0]), 8);

    long double *wide = shmem_malloc(2 * sizeof *wide);
    wide[0] = 1;
    wide[1] = wide[0] + 1;

    int *from = shmem_malloc(COUNT * sizeof *from), *to = shmem_malloc(COUNT * sizeof *to);
    int private[COUNT];
    from[0] = 5;
    for (int i = 0; i < COUNT; i++) to[i] = from[i];
    for (int i = 0; i < COUNT / 2; i++) {
        int kept = to[i];
        to[i] = to[COUNT - 1 - i];
        to[COUNT - 1 - i] = kept;
    }
    memcpy(private, to, sizeof private);
    EXPECT_EQ(private[COUNT - 1], 5);
}

static void load_what_others_wrote(void) {
    long *blocks[5];
    for (int i = 0; i < 5; i++) blocks[i] = shmem_malloc(COUNT * sizeof(long));
    static long ones[COUNT] = {1, 1, 1, 1, 1, 1, 1, 1};
    shmem_long_put(blocks[0], ones, COUNT, other);
    for (int i = 0; i < COUNT; i++) shmem_long_atomic_set(&blocks[1][i], 1, other);
    shmem_barrier_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, blocks[2], ones, COUNT);
    MPI_Allreduce(ones, blocks[3], COUNT, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    int zeros = open("/dev/zero", O_RDONLY);
    EXPECT_EQ(pread(zeros, blocks[4], sizeof ones, 0), sizeof ones);
    close(zeros);
    long total = 0;
    for (int i = 0; i < 5 * COUNT; i++) total += blocks[i / COUNT][i % COUNT];
    EXPECT_EQ(total, 6 * COUNT);
}

int main(int argc, char **argv) {
    (void)argv;
    fixed = argc > 1;
    shmem_init();
    me = shmem_my_pe();
    other = 1 - me;
    load_from_untouched_blocks();
    use_unwritten_parts();
    copy_partly_written_memory();
    load_what_others_wrote();
    shmem_finalize();
    return 0;
}
