cmake_path(SET work NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../build-ci")

# Makes a script of the command that follows, since oshcc takes a compiler as one word.
function(write_command variable script)
    list(JOIN ARGN "' '" words)
    file(CONFIGURE OUTPUT "${script}" @ONLY CONTENT "#!/bin/sh\nexec '@words@' \"$@\"\n")
    file(CHMOD "${script}" PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
    set(${variable} "${script}" CACHE FILEPATH "")
endfunction()
