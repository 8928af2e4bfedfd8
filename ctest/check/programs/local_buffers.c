// Local buffers that are overrun by a little, or end before the quiet. With an argument they are
// not. Lines marked "gcc" depend on how that compiler lays out a frame for oshcc --check.
#include <alloca.h>
#include <shmem.h>
#include <stdbool.h>

#define OWN_FRAME static __attribute__((noinline))

static int table[64], copies[4][64];
static volatile int four = 4, sink;
static size_t excess;

// The wrong calls are puts, which leave the stack whole for the next one.
OWN_FRAME void among_neighbours(void) {
    int before[16] = {0}, buffer[4] = {0}, after[16] = {0};
    shmem_int_put(copies[0], buffer, 4 + excess, 0);        // wrong
    shmem_int_put(copies[1], buffer + 2, 2 + excess, 0);    // wrong
    shmem_int_iput(copies[2], buffer, 1, 1 + excess, 3, 0); // wrong
    shmem_int_get(before, table, 16, 0);
    shmem_int_get(after, table, 16, 0);
}

OWN_FRAME void scalar(void) {
    int buffer = 0;
    shmem_putmem(copies[0], &buffer, excess ? sizeof(long) : sizeof buffer, 0); // wrong
}

OWN_FRAME void send_four(const int *from) {
    void (*volatile put)(int *, const int *, size_t, int) = shmem_int_put;
    put(copies[0], from, 4, 0); // wrong
    shmem_quiet();
}

OWN_FRAME void passed_down(void) {
    int buffer[8] = {0};
    send_four(buffer);
    send_four(buffer + 4 + excess);
}

OWN_FRAME void variable_length(void) {
    int count = four, buffer[count];
    shmem_int_get(buffer, table, count, 0);
    shmem_int_put(copies[0], buffer, count + excess, 0); // gcc
    for (int i = 0; i < count; i++) sink = buffer[i];
}

OWN_FRAME void loop_off_the_end(void) {
    _Alignas(32) char buffer[13] = "";
    for (size_t i = 0; i < sizeof buffer + excess; i++)
        shmem_putmem((char *)copies + i, buffer + i, 1, 0); // gcc
}

OWN_FRAME void parallel_region(void) {
#pragma omp parallel num_threads(1)
    {
        int buffer[3] = {0};
        shmem_int_put(copies[0], buffer, 3 + excess, 0); // wrong
    }
}

OWN_FRAME void shared_slots(void) {
    {
        int large[64];
        shmem_int_get(large, table, 64, 0);
    }
    {
        int buffer[16] = {0};
        shmem_int_put(copies[0], buffer, 16 + excess, 0); // gcc
    }
}

static inline __attribute__((always_inline)) void send_row(void) {
    int row[4] = {0};
    shmem_int_put_nbi(copies[0], row, 4, 0); // gcc
    if (!excess) shmem_quiet();
}

OWN_FRAME void ended_scopes(void) {
    send_row();
    shmem_quiet();
    if (four) {
        int value = 1;
        shmem_int_put_nbi(copies[1], &value, 1, 0); // gcc
        if (!excess) shmem_quiet();
    }
    shmem_quiet();
}

// All that follows is correct. An optimizer may merge the branches' calls.
OWN_FRAME void alike_branches(bool small) {
    if (small) {
        int few[16];
        shmem_int_get_nbi(few, table, four * (small ? 4 : 8), 0);
        shmem_quiet();
    } else {
        int many[32];
        shmem_int_get_nbi(many, table, four * (small ? 4 : 8), 0);
        shmem_quiet();
    }
}

OWN_FRAME void unnamed_and_nested_buffers(void) {
    {
        int few[8];
        shmem_int_get(few, table, 8, 0);
    }
    shmem_int_put(copies[3], (int[32]){four}, 32, 0);
    shmem_int_get(alloca(four * sizeof table / 4), table, 64, 0);
    struct {
        int first[2], second[2];
    } both;
    shmem_getmem(both.first, table, sizeof both, 0);
    int left[4], right[4], *rows[] = {left, right, left};
    for (int i = 0; i < 3 * four; i++) shmem_int_get(&rows[i / 4][i % 4], table, 1, 0);
    for (int count = 1; count < 4 * four; count += 3) {
        int rows_of_two[count][2];
        shmem_int_get_nbi(rows_of_two[0], table, 2 * (size_t)count, 0);
        shmem_quiet();
    }
}

int main(int argc, char **argv) {
    (void)argv;
    excess = argc == 1;
    shmem_init();
    void (*const parts[])(void) = {among_neighbours, scalar,           passed_down,
                                   variable_length,  loop_off_the_end, parallel_region,
                                   shared_slots,     ended_scopes,     unnamed_and_nested_buffers};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        parts[i]();
        shmem_quiet();
    }
    alike_branches(four);
    alike_branches(!four);
    shmem_finalize();
    return 0;
}
