# RHEL 8's compiler and C library.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(gcc "${work}/gcc8")
set(MPI_C_COMPILER "${work}/mpi/mpich5/bin/mpicc" CACHE FILEPATH "")
# Debian's shared one needs a newer C library.
set(ORIEL_BOOST_CONTEXT /usr/lib/x86_64-linux-gnu/libboost_context.a CACHE FILEPATH "")
include("${CMAKE_CURRENT_LIST_DIR}/conda_gcc.cmake")
