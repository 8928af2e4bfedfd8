// Lesson 14. Heat spreads through a plate whose rows are divided among the PEs. How does it scale?
#include <shmem.h>
#include <stdio.h>

enum { ROWS = 4096, COLUMNS = 512, STEPS = 20 };

typedef double row[COLUMNS];

static int me, pes, rows;

// This PE owns rows 1 to `rows`. Rows 0 and rows + 1 are the halo.
static void fetch_halo(row *plate, int halo, int edge, int neighbour) {
    for (int x = 0; x < COLUMNS; x++)
        shmem_double_get(&plate[halo][x], &plate[edge][x], 1, neighbour);
}

static void advance(row *restrict next, row *restrict plate) {
    for (int y = 1; y <= rows; y++)
        for (int x = 1; x < COLUMNS - 1; x++)
            next[y][x] =
                (plate[y - 1][x] + plate[y + 1][x] + plate[y][x - 1] + plate[y][x + 1]) / 4;
}

int main(void) {
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    rows = ROWS / pes;
    row *plate = shmem_calloc(rows + 2, sizeof(row)), *next = shmem_calloc(rows + 2, sizeof(row));
    for (int y = 1; y <= rows; y++) plate[y][0] = next[y][0] = 100; // the left edge is kept hot

    for (int step = 0; step < STEPS; step++) {
        shmem_barrier_all(); // every PE has finished the last step
        if (me > 0) fetch_halo(plate, 0, rows, me - 1);
        if (me < pes - 1) fetch_halo(plate, rows + 1, 1, me + 1);
        advance(next, plate);
        row *old = plate;
        plate = next;
        next = old;
    }

    if (me == 0) printf("%.1f degrees\n", plate[rows / 2][1]);
    shmem_finalize();
    return 0;
}
