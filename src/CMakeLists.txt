foreach(folder platform base direct net collectives core messages check runtime api fortran tasks profile)
    add_subdirectory(${folder})
endforeach()
