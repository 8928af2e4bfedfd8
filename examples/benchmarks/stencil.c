// A five-point stencil on a 2-D grid of PEs, with a halo exchange in each step: rows by
// contiguous puts, columns by strided ones. The size is about the bytes of one PE's square tile.
// The value is nanoseconds a step.
#include "harness.h"

static double *tile, *next_tile;
static size_t edge, pitch;
static int columns, column, row;
static long step;

// A step averages the four neighbours and adds 1. This plane solves that with no rounding, and
// differs in every step, so a halo that is stale or misplaced shows.
static double exact(size_t y, size_t x) {
    return (double)(3 * ((size_t)row * edge + y) + (size_t)column * edge + x) + (double)step;
}

static size_t edge_of(size_t size) {
    size_t length = 1;
    while ((length + 1) * (length + 1) * sizeof(double) <= size) length++;
    return length;
}

static void prepare(size_t size) {
    edge = edge_of(size);
    pitch = edge + 2;
    step = 0;
    memset(next_tile, 0, pitch * pitch * sizeof(double));
    for (size_t y = 0; y < pitch; y++)
        for (size_t x = 0; x < pitch; x++) tile[y * pitch + x] = exact(y, x);
}

static void relax(double *restrict to, const double *restrict from, size_t width) {
    for (size_t y = 1; y < width - 1; y++)
        for (size_t at = y * width + 1; at < (y + 1) * width - 1; at++)
            to[at] = (from[at - width] + from[at + width] + from[at - 1] + from[at + 1]) / 4 + 1;
}

// Sends tile row `from` to halo row `to` of a neighbour. At the rim of the grid, sets this PE's
// own halo on that side instead.
static void send_row(size_t from, size_t to, bool at_rim, int neighbour) {
    size_t own = edge + 1 - to;
    if (at_rim)
        for (size_t x = 1; x <= edge; x++) tile[own * pitch + x] = exact(own, x);
    else
        shmem_putmem(&tile[to * pitch + 1], &tile[from * pitch + 1], edge * sizeof *tile,
                     neighbour);
}

static void send_column(size_t from, size_t to, bool at_rim, int neighbour) {
    size_t own = edge + 1 - to;
    if (at_rim)
        for (size_t y = 1; y <= edge; y++) tile[y * pitch + own] = exact(y, own);
    else
        shmem_iput64(&tile[pitch + to], &tile[pitch + from], (ptrdiff_t)pitch, (ptrdiff_t)pitch,
                     edge, neighbour);
}

static void run(size_t size, long count) {
    (void)size;
    for (long i = 0; i < count; i++) {
        double *previous = tile;
        tile = next_tile;
        next_tile = previous;
        relax(tile, previous, pitch);
        step++;
        send_row(1, edge + 1, row == 0, me - columns);
        send_row(edge, 0, me + columns >= pes, me + columns);
        send_column(1, edge + 1, column == 0, me - 1);
        send_column(edge, 0, column == columns - 1, me + 1);
        shmem_barrier_all();
    }
}

static bool check(size_t size, long total) {
    (void)size;
    for (size_t y = 1; y <= edge; y++)
        for (size_t x = 1; x <= edge; x++)
            if (tile[y * pitch + x] != exact(y, x)) return false;
    return step == total;
}

static const bench_row rows[] = {{"stencil", prepare, run, check, .fixed_size = 0}};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "8k,256k,4m");
    columns = 1;
    while (columns * columns < pes || pes % columns != 0) columns++;
    column = me % columns;
    row = me / columns;
    size_t width = edge_of(bench.largest_size) + 2;
    tile = symmetric(width * width * sizeof(double));
    next_tile = symmetric(width * width * sizeof(double));
    return bench_run();
}
