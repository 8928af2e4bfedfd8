foreach(folder api core direct platform messages check tasks profile)
    add_subdirectory(${folder})
endforeach()
