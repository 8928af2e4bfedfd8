find_package(OpenSSL QUIET COMPONENTS Crypto)
if(NOT TARGET OpenSSL::Crypto)
    message(STATUS "Oriel leaves out the UTS example for lack of OpenSSL: install libssl-dev")
    return()
endif()

add_executable(uts async.c balance.c flat.c main.c openmp.c openmp_tasks.c tree.c)
target_link_libraries(uts PRIVATE Oriel::tasks OpenMP::OpenMP_C OpenSSL::Crypto m)
