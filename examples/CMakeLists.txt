foreach(folder apps benchmarks benchmarks/tasks benchmarks/threads)
    add_subdirectory(${folder})
endforeach()
