# The newest GCC, and MPI 5's standard ABI.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(gcc "${work}/gcc")
set(MPI_C_COMPILER "${work}/mpi/mpich5/bin/mpicc_abi" CACHE FILEPATH "")
include("${CMAKE_CURRENT_LIST_DIR}/conda_gcc.cmake")
