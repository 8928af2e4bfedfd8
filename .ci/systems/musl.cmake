# musl, the C library of Alpine Linux. No registry has an MPI for it, so this takes one for glibc.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(zig_target x86_64-linux-musl)
set(zig_flags -dynamic -lunwind)
set(mpi "${work}/mpi/musl")
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")

set(MPI_C_LIB_NAMES mpi CACHE STRING "")
set(MPI_mpi_LIBRARY "${mpi}/lib/libmpi.so" CACHE FILEPATH "")
set(ORIEL_BOOST_CONTEXT /usr/lib/x86_64-linux-gnu/libboost_context.a CACHE FILEPATH "")
