# A user's project that finds an installed Oriel, and MPI too.
cmake_minimum_required(VERSION 3.21)
project(Found C)
find_package(MPI REQUIRED)
find_package(Oriel 0.1 REQUIRED COMPONENTS shmem tasks)
include(../programs.cmake)

# MPI comes first on purpose: Open MPI's folder has a shmem.h too.
add_executable(mpi_first ${PROGRAMS}/ring.c)
target_link_libraries(mpi_first PRIVATE MPI::MPI_C Oriel::shmem)
