# The libraries, and the targets that users link.
#   oriel_objects   the runtime's code: each folder adds to it with target_sources()
#   oriel           liboriel.so
#   Oriel::shmem    all that a program needs: liboriel_mpi, liboriel, MPI and their headers
#   oriel_runtime   builds all that the commands need, and no example

# A folder of its own keeps shmem.h apart from Open MPI's, and ahead of it in the search.
set(ORIEL_INSTALL_INCLUDEDIR "${CMAKE_INSTALL_INCLUDEDIR}/oriel")
set(ORIEL_BUILD_LIBDIR "${PROJECT_BINARY_DIR}/lib")
if(APPLE)
    set(ORIEL_ORIGIN @loader_path)
else()
    set(ORIEL_ORIGIN $ORIGIN)
endif()

# A wheel holds no links, so there the file itself has the name that programs load.
if(ORIEL_WHEEL)
    set(ORIEL_LIBRARY_VERSION ${PROJECT_VERSION_MAJOR})
else()
    set(ORIEL_LIBRARY_VERSION ${PROJECT_VERSION})
endif()

add_custom_target(oriel_runtime)

function(oriel_compile_as_library target)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE ORIEL_VERSION="${PROJECT_VERSION}")
    target_include_directories(${target} PRIVATE
        "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
endfunction()

# Gives the shared library `name` its version and its place beside liboriel.
function(oriel_place_library name)
    set_target_properties(${name} PROPERTIES
        VERSION ${ORIEL_LIBRARY_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}
        # The generator expression keeps multi-config generators from adding a subfolder.
        LIBRARY_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}>"
        INSTALL_RPATH "${ORIEL_ORIGIN};${ORIEL_MPI_LIBRARY_DIRS}")
    if(NOT APPLE)
        # liboriel keeps pointers into its companions until the process ends, dlclose or not.
        target_link_options(${name} PRIVATE LINKER:-z,nodelete)
    endif()
    add_dependencies(oriel_runtime ${name})
endfunction()

# Installs the shared library `name` for users to link, and on request a static twin made of `objects`.
function(oriel_ship_library name objects)
    oriel_place_library(${name})
    install(TARGETS ${name} EXPORT OrielTargets)
    if(ORIEL_STATIC)
        add_library(${name}_static STATIC $<TARGET_OBJECTS:${objects}>)
        add_dependencies(${name}_static ${objects})
        set_target_properties(${name}_static PROPERTIES
            OUTPUT_NAME ${name}
            LINKER_LANGUAGE C
            ARCHIVE_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}>")
        install(TARGETS ${name}_static EXPORT OrielTargets)
        add_dependencies(oriel_runtime ${name}_static)
    endif()
endfunction()

# oriel_add_library(oriel_NAME sources...) makes a companion of liboriel, which users link as
# Oriel::NAME. Its symbols are hidden unless the source says otherwise.
function(oriel_add_library name)
    add_library(${name} SHARED ${ARGN})
    oriel_compile_as_library(${name})
    target_link_libraries(${name} PRIVATE oriel Threads::Threads ${CMAKE_DL_LIBS})
    oriel_ship_library(${name} ${name})

    string(REGEX REPLACE "^oriel_" "" short_name ${name})
    foreach(twin "" _static)
        if(TARGET ${name}${twin} AND NOT name MATCHES "^oriel_(legacy|mpi)$")
            set_target_properties(${name}${twin} PROPERTIES EXPORT_NAME ${short_name}${twin})
            add_library(Oriel::${short_name}${twin} ALIAS ${name}${twin})
            target_link_libraries(${name}${twin} INTERFACE Oriel::shmem${twin})
        endif()
    endforeach()
endfunction()

# oriel_add_tool(oriel_NAME sources...) makes a library that liboriel loads, and that nobody links.
function(oriel_add_tool name)
    add_library(${name} SHARED ${ARGN})
    oriel_compile_as_library(${name})
    target_link_libraries(${name} PRIVATE oriel_tools_common)
    # Clang leaves a sanitizer's runtime to the program.
    if(NOT APPLE AND NOT ORIEL_SANITIZE)
        target_link_options(${name} PRIVATE LINKER:--no-undefined)
    endif()
    oriel_place_library(${name})
    set_target_properties(${name} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # for libdw and Capstone
    install(TARGETS ${name})
endfunction()

# MPI is named by its paths: a user's own find_package(MPI) might find another one.
function(oriel_add_user_target name)
    add_library(oriel_${name} INTERFACE)
    add_library(Oriel::${name} ALIAS oriel_${name})
    set_target_properties(oriel_${name} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(oriel_${name} INTERFACE
        "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
        "$<INSTALL_INTERFACE:${ORIEL_INSTALL_INCLUDEDIR}>")
    # As plain paths, CMake would refuse to install those of an MPI inside the source folder.
    list(TRANSFORM ORIEL_MPI_INCLUDE_DIRS REPLACE ".+" "$<1:\\0>" OUTPUT_VARIABLE mpi_include_dirs)
    target_include_directories(oriel_${name} SYSTEM INTERFACE ${mpi_include_dirs})
    target_compile_definitions(oriel_${name} INTERFACE ${ORIEL_MPI_DEFINITIONS})
    target_compile_options(oriel_${name} INTERFACE
        "$<$<COMPILE_LANGUAGE:C,CXX>:${ORIEL_PROGRAM_COMPILE_FLAGS}>")
    target_link_options(oriel_${name} INTERFACE ${ORIEL_PROGRAM_LINK_FLAGS})
    target_link_libraries(oriel_${name} INTERFACE ${ARGN})
    install(TARGETS oriel_${name} EXPORT OrielTargets)
endfunction()

# liboriel_mpi must come before MPI, whose MPI_Init and MPI_Finalize it wraps.
function(oriel_add_user_targets)
    set(optional oriel_legacy oriel_mpi)
    if(TARGET oriel_exit)
        list(APPEND optional oriel_exit)
    endif()
    oriel_add_user_target(shmem
        ${ORIEL_AS_NEEDED_BEGIN} ${optional} ${ORIEL_AS_NEEDED_END} oriel ${MPI_C_LIBRARIES})
    if(ORIEL_STATIC)
        oriel_add_user_target(shmem_static
            oriel_legacy_static oriel_mpi_static oriel_static ${MPI_C_LIBRARIES} ${ORIEL_STATIC_DEPENDENCIES})
        # The program loads the checker from there, if a setting asks for it.
        target_link_options(oriel_shmem_static INTERFACE "LINKER:-rpath,$<TARGET_FILE_DIR:$<TARGET_NAME:oriel>>")
    endif()
endfunction()

set(ORIEL_STATIC_DEPENDENCIES -pthread ${ORIEL_SYSTEM_LIBRARIES} ${ORIEL_WEAK_SYMBOL_FLAGS})

add_library(oriel_objects OBJECT)
oriel_compile_as_library(oriel_objects)
target_link_libraries(oriel_objects PUBLIC MPI::MPI_C Threads::Threads ${ORIEL_SYSTEM_LIBRARIES})

add_library(oriel SHARED)
target_link_libraries(oriel PRIVATE oriel_objects)
target_include_directories(oriel INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
if(NOT APPLE)
    set(exports "${CMAKE_CURRENT_LIST_DIR}/exports.map")
    target_link_options(oriel PRIVATE "LINKER:--version-script=${exports}")
    set_target_properties(oriel PROPERTIES LINK_DEPENDS "${exports}")
endif()
oriel_ship_library(oriel oriel_objects)
