# Refuses to install into the source or build folder, where the installed files would overwrite
# their own originals. `cmake --install --prefix` can change the prefix, so this file runs again as
# the first step of installing.
if(ORIEL_IS_INSTALLING)
    cmake_policy(VERSION 3.21)
else()
    install(CODE "set(ORIEL_IS_INSTALLING ON)
                  set(Oriel_SOURCE_DIR [==[${Oriel_SOURCE_DIR}]==])
                  set(Oriel_BINARY_DIR [==[${Oriel_BINARY_DIR}]==])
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
