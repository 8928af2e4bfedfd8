foreach(folder common check profile)
    add_subdirectory(${folder})
endforeach()
