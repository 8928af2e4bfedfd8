foreach(folder apps benchmarks benchmarks/tasks benchmarks/threads tutorial)
    add_subdirectory(${folder})
endforeach()
