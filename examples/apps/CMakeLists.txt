# oriel_add_example(NAME libraries...) builds NAME.c.
function(oriel_add_example name)
    add_executable(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE Oriel::shmem ${ARGN})
endfunction()

oriel_add_example(hybrid_mpi)
oriel_add_example(integer_sort)
oriel_add_example(kmer_count)
oriel_add_example(word_lookup)
oriel_add_example(primes m)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    oriel_add_example(mandelbrot OpenMP::OpenMP_C)
    oriel_add_example(task_counter OpenMP::OpenMP_C)
endif()

if(OpenMP_C_FOUND AND TARGET oriel_tasks)
    oriel_add_example(isx Oriel::tasks OpenMP::OpenMP_C)
    add_subdirectory(uts)
endif()
