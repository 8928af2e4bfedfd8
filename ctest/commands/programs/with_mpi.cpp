// Needs the C++ library, and MPI's header without its C++ bindings.
#include <iostream>
#include <mpi.h>
#include <shmem.h>

int main() {
    shmem_init();
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (shmem_my_pe() == 0) std::cout << SHMEM_VENDOR_STRING << ": " << ranks << " ranks\n";
    shmem_finalize();
}
