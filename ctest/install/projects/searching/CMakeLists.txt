# A project that knows OpenSHMEM, but not Oriel.
cmake_minimum_required(VERSION 3.21)
project(Searching C)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}")
find_package(SHMEM REQUIRED)
add_executable(old_names old_names.c)
target_include_directories(old_names PRIVATE "${SHMEM_INCLUDE_DIR}")
target_link_libraries(old_names PRIVATE "${SHMEM_LIBRARY}")
