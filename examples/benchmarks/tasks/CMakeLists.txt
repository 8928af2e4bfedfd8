if(NOT TARGET oriel_tasks)
    return()
endif()

add_executable(latency latency.c)
target_link_libraries(latency PRIVATE Oriel::tasks)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    add_executable(fibonacci fibonacci.c)
    target_link_libraries(fibonacci PRIVATE Oriel::tasks OpenMP::OpenMP_C)
endif()
