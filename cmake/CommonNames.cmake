# Other projects look under a prefix for include/shmem.h, and for libsma, libshmem, liboshmem or
# libopenshmem. This gives those names to the build folder and to the installation.

set(common_dir "${ORIEL_TO_INSTALL}/common")
set(common_libraries "")
set(companions "")
foreach(library oriel_fortran oriel_legacy oriel_tasks oriel_mpi oriel_exit)
    if(TARGET ${library})
        string(APPEND companions "lib${library}.so ")
    endif()
endforeach()

# A linker script brings the companion libraries, which a link to liboriel would not. And no program
# records these names, so none that was linked with Open MPI's liboshmem can ever load Oriel.
foreach(name sma shmem oshmem openshmem)
    set(library "lib${name}${CMAKE_SHARED_LIBRARY_SUFFIX}")
    foreach(folder "${ORIEL_BUILD_LIBDIR}" "${common_dir}")
        file(MAKE_DIRECTORY "${folder}")
        if(APPLE) # whose linker reads no scripts
            file(CREATE_LINK liboriel.dylib "${folder}/${library}" SYMBOLIC)
        else()
            file(CONFIGURE OUTPUT "${folder}/${library}"
                CONTENT "/* GNU ld script for Oriel */\nINPUT ( AS_NEEDED ( ${companions}) liboriel.so )\n")
        endif()
    endforeach()
    list(APPEND common_libraries "${common_dir}/${library}")
endforeach()

if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include")
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include/*")
    foreach(header IN LISTS headers)
        file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${header}" "${PROJECT_BINARY_DIR}/${header}" SYMBOLIC)
    endforeach()
endif()

configure_file(cmake/InstallCommonNames.cmake.in "${ORIEL_TO_INSTALL}/InstallCommonNames.cmake" @ONLY)
install(SCRIPT "${ORIEL_TO_INSTALL}/InstallCommonNames.cmake")
