foreach(folder platform base direct net collectives core messages runtime api fortran legacy tasks tools)
    add_subdirectory(${folder})
endforeach()
