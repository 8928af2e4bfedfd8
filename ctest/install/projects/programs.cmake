# What both projects build. PROGRAMS is the folder of ring.c and with_mpi.c.
foreach(program ring with_mpi)
    add_executable(${program} ${PROGRAMS}/${program}.c)
    target_link_libraries(${program} PRIVATE Oriel::shmem)
endforeach()
add_executable(tasks ../tasks.c)
target_link_libraries(tasks PRIVATE Oriel::tasks)

enable_testing()
add_test(NAME ring COMMAND Oriel::oshrun -np 3 $<TARGET_FILE:ring>)
set_tests_properties(ring PROPERTIES PASS_REGULAR_EXPRESSION "ring of 3")
