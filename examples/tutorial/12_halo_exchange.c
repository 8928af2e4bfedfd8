// Lesson 12. Heat spreads along a rod whose cells are divided among the PEs. In each step a cell
// takes the mean of itself and its two neighbours, so the PEs must first exchange their edge cells.
#include <shmem.h>
#include <stdio.h>

enum { CELLS = 4, STEPS = 50 };

// This PE owns cell[1] to cell[CELLS]. The two outer elements are the halo: copies of the cells
// next to them, which other PEs own. At the ends of the rod the halo keeps a fixed temperature.
static double cell[CELLS + 2];

static void advance(void) {
    double next[CELLS + 2];
    for (int i = 1; i <= CELLS; i++) next[i] = (cell[i - 1] + cell[i] + cell[i + 1]) / 3;
    for (int i = 1; i <= CELLS; i++) cell[i] = next[i];
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), last = shmem_n_pes() - 1;
    if (me == 0) cell[0] = 100; // the left end is held at 100 degrees, and the right end at 0

    for (int step = 0; step < STEPS; step++) {
        if (me > 0) shmem_double_p(&cell[CELLS + 1], cell[1], me - 1);
        if (me < last) shmem_double_p(&cell[0], cell[CELLS], me + 1);
        shmem_barrier_all(); // every halo has arrived
        advance();
        shmem_barrier_all(); // every halo has been read, so the next step may overwrite it
    }

    printf("PE %d: %5.1f %5.1f %5.1f %5.1f\n", me, cell[1], cell[2], cell[3], cell[4]);
    shmem_finalize();
    return 0;
}
