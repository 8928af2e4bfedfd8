cmake_minimum_required(VERSION 3.21)
project(InFortran LANGUAGES Fortran)

find_package(Oriel 0.1 REQUIRED)
add_executable(heat "${EXAMPLE}")
target_link_libraries(heat PRIVATE Oriel::fortran)

enable_testing()
add_test(NAME heat COMMAND Oriel::oshrun -np 2 $<TARGET_FILE:heat>)
