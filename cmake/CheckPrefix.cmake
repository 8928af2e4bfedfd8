# Refuses to install into the source or build folder, where the installed files would overwrite
# their own originals, or over another OpenSHMEM. `cmake --install --prefix` can change the prefix, so
# this file runs again as the first step of installing.
if(ORIEL_IS_INSTALLING)
    cmake_policy(VERSION 3.21)
else()
    install(CODE "set(ORIEL_IS_INSTALLING ON)
                  set(Oriel_SOURCE_DIR [==[${Oriel_SOURCE_DIR}]==])
                  set(Oriel_BINARY_DIR [==[${Oriel_BINARY_DIR}]==])
                  set(oriel_shared_names [==[${CMAKE_INSTALL_BINDIR}/oshcc;${CMAKE_INSTALL_INCLUDEDIR}/shmem.h]==])
                  include([==[${CMAKE_CURRENT_LIST_FILE}]==])" ALL_COMPONENTS)
endif()

file(REAL_PATH "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/." oriel_prefix)
foreach(oriel_folder "${Oriel_SOURCE_DIR}" "${Oriel_BINARY_DIR}")
    file(REAL_PATH "${oriel_folder}" oriel_folder)
    set(oriel_headers "${oriel_folder}/include")
    cmake_path(IS_PREFIX oriel_headers "${oriel_prefix}" oriel_is_among_headers)
    if(oriel_prefix STREQUAL oriel_folder OR oriel_is_among_headers)
        message(FATAL_ERROR "Oriel cannot be installed in ${oriel_prefix}, where its own sources or its build "
                            "are. Choose another prefix, such as -DCMAKE_INSTALL_PREFIX=~/opt/oriel.")
    endif()
endforeach()

if(NOT ORIEL_IS_INSTALLING)
    return()
endif()

# Sets `result` to whether the file exists and is not Oriel's.
function(oriel_is_foreign file result)
    set(${result} OFF PARENT_SCOPE)
    if(EXISTS "${file}")
        file(STRINGS "${file}" mentions REGEX "Oriel" LIMIT_COUNT 1)
        if(NOT mentions)
            set(${result} ON PARENT_SCOPE)
        endif()
    endif()
endfunction()

foreach(oriel_file IN LISTS oriel_shared_names)
    cmake_path(ABSOLUTE_PATH oriel_file BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    oriel_is_foreign("$ENV{DESTDIR}${oriel_file}" oriel_is_taken)
    if(oriel_is_taken)
        message(FATAL_ERROR "Oriel would overwrite ${oriel_file}, which belongs to another OpenSHMEM. Choose "
                            "another prefix, such as -DCMAKE_INSTALL_PREFIX=~/opt/oriel.")
    endif()
endforeach()
