foreach(folder common check profile python simulate)
    add_subdirectory(${folder})
endforeach()
