# The optional libraries of the checker and the profiler. liboriel links neither of them.
if(NOT ORIEL_PLATFORM STREQUAL "linux")
    return()
endif()
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

find_package(LibDW 0.171 QUIET)
if(NOT LibDW_FOUND)
    message(STATUS "Oriel's checker and profiler will show no source lines or names, and will not "
        "check the bounds of variables, for lack of libdw: install libdw-dev (elfutils)")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    find_package(Capstone QUIET)
    if(NOT Capstone_FOUND)
        message(STATUS "Oriel's checker will miss loads of unwritten memory in a partly written "
            "block, for lack of Capstone: install libcapstone-dev")
    endif()
endif()
