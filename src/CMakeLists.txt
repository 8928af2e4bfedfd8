foreach(folder platform base direct collectives core messages check runtime api tasks profile)
    add_subdirectory(${folder})
endforeach()
