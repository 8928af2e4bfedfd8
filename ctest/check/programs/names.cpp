// A race in C++, through an inlined overload and the standard library.
#include <algorithm>
#include <shmem.h>

namespace field {
long values[64];
}

int main() {
    shmem_init();
    long ones[64] = {1};
    shmem_put(field::values, ones, 64, 1 - shmem_my_pe()); // <-
    std::fill_n(field::values, 64, 2L);                    // <-
    shmem_finalize();
}
