foreach(folder platform base direct net collectives core messages check runtime api fortran legacy tasks profile)
    add_subdirectory(${folder})
endforeach()
