# Builds for aarch64 against the packages that install.sh has unpacked in build-ci.
# Programs run under qemu, started by this machine's own launcher of the same MPICH.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

cmake_path(SET packages NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../build-ci/mpi/aarch64")
# Under qemu UCX may choose TCP, over which MPI_Finalize of MPICH 4.0 can hang.
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -L "${packages}" -E UCX_TLS=^tcp)
set(CMAKE_EXE_LINKER_FLAGS_INIT "-Wl,-rpath-link,${packages}/usr/lib/aarch64-linux-gnu")
set(CMAKE_FIND_ROOT_PATH "${packages}")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# FindMPI would take this machine's own MPI.
set(MPI_SKIP_COMPILER_WRAPPER ON)
set(MPI_SKIP_GUESSING ON)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(MPI_C_HEADER_DIR "${packages}/usr/include/aarch64-linux-gnu/mpich" CACHE PATH "")
set(MPI_C_LIB_NAMES mpich CACHE STRING "")
set(MPI_mpich_LIBRARY "${packages}/usr/lib/aarch64-linux-gnu/libmpich.so" CACHE FILEPATH "")
set(ORIEL_LAUNCHER /usr/bin/mpiexec.mpich CACHE STRING "")
set(ORIEL_BOOST_INCLUDE_DIR /usr/include CACHE PATH "") # the same for every processor
