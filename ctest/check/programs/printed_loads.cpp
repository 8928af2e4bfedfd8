// Loads from a partly written block, whose values go to a routine of another library.
#include <iostream>
#include <shmem.h>

int main() {
    shmem_init();
    long *values = static_cast<long *>(shmem_malloc(8 * sizeof(long)));
    values[0] = 1;
    values[1] = values[7];
    std::cout << values[3]; // used
    shmem_long_p(values, values[5], 0);
    shmem_finalize();
    return 0;
}
