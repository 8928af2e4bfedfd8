foreach(folder common check profile python)
    add_subdirectory(${folder})
endforeach()
