// The PEs disagree, each at the end of a chain of calls that passes through the standard library.
#include <algorithm>
#include <shmem.h>

static void allocate(int bytes) { shmem_free(shmem_malloc(bytes)); } // allocate

static void on_first_pe() {
    int sizes[] = {8};
    std::for_each(sizes, sizes + 1, allocate); // on_first_pe
}

int main() {
    shmem_init();
    if (shmem_my_pe() == 0)
        on_first_pe(); // main
    else
        shmem_barrier_all();
    shmem_finalize();
}
