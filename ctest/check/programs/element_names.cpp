/* Both PEs write each place, so each marked line is a race on the name in its comment. */
#include <array>
#include <shmem.h>
#include <vector>

template <class T> struct Symmetric {
    using value_type = T;
    T *allocate(size_t count) { return static_cast<T *>(shmem_malloc(count * sizeof(T))); }
    void deallocate(T *block, size_t) { shmem_free(block); }
};

struct Cell {
    int id;
    long next, links[3];
};

struct Mesh {
    long *heights;
};

static long square[4][3], *global_block;
static Cell cell, cells[5];
static std::array<long, 4> boxed;

static void fill(Mesh *mesh) {
    shmem_long_p(mesh->heights + 6, 1, 0); // <- `mesh.heights[6]`
}

int main() {
    shmem_init();
    {
        std::vector<long, Symmetric<long>> values(100); // allocates
        auto rows = static_cast<long(*)[7]>(shmem_malloc(3 * sizeof(long[7])));
        auto one = static_cast<Cell *>(shmem_malloc(sizeof(Cell)));
        Mesh mesh = {static_cast<long *>(shmem_malloc(8 * sizeof(long)))};
        void *untyped = shmem_malloc(32);
        global_block = static_cast<long *>(shmem_malloc(sizeof(long)));
        shmem_barrier_all();
        shmem_long_p(&square[2][1], 1, 0);                    // <- `square[2][1]`
        shmem_long_p(&cell.next, 1, 0);                       // <- `cell.next`
        shmem_long_p(&cells[4].links[2], 1, 0);               // <- `cells[4].links[2]`
        shmem_long_p(&boxed[3], 1, 0);                        // <- `boxed[3]`
        shmem_long_p(&values[99], 1, 0);                      // <- `values[99]` (in the block from
        shmem_long_p(&rows[2][5], 1, 0);                      // <- `rows[2][5]`
        shmem_long_p(&one->next, 1, 0);                       // <- `one->next`
        shmem_long_p(global_block, 1, 0);                     // <- `*global_block`
        shmem_long_p(static_cast<long *>(untyped) + 1, 1, 0); // <- element 1 of the block
        fill(&mesh);
        shmem_barrier_all();
        shmem_free(mesh.heights);
        shmem_free(one);
        shmem_free(rows);
    }
    shmem_finalize();
    return 0;
}
