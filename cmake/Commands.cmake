# Writes oshcc, oshc++, oshrun and oriel.pc twice: for the build folder, and for installing.
# All take their flags from the lists below, and find Oriel's files relative to themselves.

set(mpi_compile_flags ${ORIEL_MPI_INCLUDE_DIRS})
list(TRANSFORM mpi_compile_flags PREPEND -I)
list(TRANSFORM ORIEL_MPI_DEFINITIONS PREPEND -D OUTPUT_VARIABLE definitions)
list(APPEND mpi_compile_flags ${definitions})

set(mpi_link_flags "")
foreach(folder IN LISTS ORIEL_MPI_LIBRARY_DIRS)
    list(APPEND mpi_link_flags "-L${folder}" "-Wl,-rpath,${folder}")
endforeach()
list(TRANSFORM MPI_C_LIBRARIES REPLACE "^.*/lib([^/]+)\\.(so|a|dylib|tbd)$" "-l\\1" OUTPUT_VARIABLE names)
list(APPEND mpi_link_flags ${names})

set(optional_libraries "")
foreach(library oriel_legacy oriel_tasks oriel_mpi oriel_exit)
    if(TARGET ${library})
        list(APPEND optional_libraries -l${library})
    endif()
endforeach()
list(TRANSFORM ORIEL_STATIC_DEPENDENCIES REPLACE "^([^-].*)" "-l\\1" OUTPUT_VARIABLE static_dependencies)
if(TARGET oriel_tasks_static)
    list(APPEND static_dependencies
        ${ORIEL_AS_NEEDED_BEGIN} "${ORIEL_BOOST_CONTEXT}" ${ORIEL_AS_NEEDED_END})
endif()

# Sets QUOTED_<variable> to the list `variable` as words for the shell or pkg-config.
function(oriel_quote variable)
    list(TRANSFORM ${variable} REPLACE "([^-A-Za-z0-9_+=,./:@])" "\\\\\\1" OUTPUT_VARIABLE words)
    list(JOIN words " " words)
    set(QUOTED_${variable} "${words}" PARENT_SCOPE)
endfunction()

foreach(variable mpi_compile_flags mpi_link_flags optional_libraries static_dependencies
        ORIEL_PROGRAM_COMPILE_FLAGS ORIEL_PROGRAM_LINK_FLAGS ORIEL_MPI_LAUNCHER)
    oriel_quote(${variable})
endforeach()

function(oriel_write_compiler output command language compiler_variable compiler)
    oriel_quote(compiler)
    configure_file(scripts/oshcc.in "${output}/${command}" @ONLY)
endfunction()

# Sets `variable` to the configured text of the files that follow.
function(oriel_join_scripts variable)
    set(joined "")
    foreach(script IN LISTS ARGN)
        file(READ "${script}" text)
        string(CONFIGURE "${text}" text @ONLY)
        string(APPEND joined "${text}\n")
    endforeach()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(${variable} "${joined}" PARENT_SCOPE)
endfunction()

# The three folders are absolute, or relative to the prefix.
function(oriel_write_commands output prefix bindir libdir includedir)
    foreach(folder bindir libdir includedir)
        cmake_path(ABSOLUTE_PATH ${folder} BASE_DIRECTORY "${prefix}")
    endforeach()
    file(RELATIVE_PATH bin_to_lib "${bindir}" "${libdir}")
    file(RELATIVE_PATH lib_to_include "${libdir}" "${includedir}")
    oriel_quote(bin_to_lib)
    oriel_quote(lib_to_include)
    oriel_join_scripts(LOCATE scripts/locate.sh.in)
    oriel_join_scripts(OSHRUN_PARTS ${oshrun_parts})

    set(cxx c++)
    if(CMAKE_CXX_COMPILER)
        set(cxx "${CMAKE_CXX_COMPILER}")
    endif()
    oriel_write_compiler("${output}/bin" oshcc C OSHCC_CC "${CMAKE_C_COMPILER}")
    oriel_write_compiler("${output}/bin" oshc++ C++ OSHCC_CXX "${cxx}")
    oriel_write_compiler("${output}/bin" oshcxx C++ OSHCC_CXX "${cxx}")
    if(NOT EXISTS "${output}/bin/OSHCC") # where the file system tells oshCC from oshcc
        oriel_write_compiler("${output}/bin" oshCC C++ OSHCC_CXX "${cxx}")
    endif()
    if(TARGET oriel_fortran)
        oriel_write_fortran_compiler("${output}/bin")
    endif()
    configure_file(scripts/oshrun.in "${output}/bin/oshrun" @ONLY)
    configure_file(scripts/oshgrade.in "${output}/bin/oshgrade" @ONLY)
    configure_file(cmake/oriel.pc.in "${output}/lib/pkgconfig/oriel.pc" @ONLY)
endfunction()

file(GLOB oshrun_parts CONFIGURE_DEPENDS scripts/oshrun/*.sh.in)
file(REAL_PATH "${PROJECT_BINARY_DIR}" binary_dir)
file(REAL_PATH "${PROJECT_SOURCE_DIR}/include" include_dir)
oriel_write_commands("${PROJECT_BINARY_DIR}" "${binary_dir}" bin lib "${include_dir}")
set(ORIEL_TO_INSTALL "${PROJECT_BINARY_DIR}/to-install")
oriel_write_commands("${ORIEL_TO_INSTALL}" "${CMAKE_INSTALL_PREFIX}"
    "${CMAKE_INSTALL_BINDIR}" "${CMAKE_INSTALL_LIBDIR}" "${ORIEL_INSTALL_INCLUDEDIR}")

configure_file(cmake/check.specs "${ORIEL_BUILD_LIBDIR}/oriel/check.specs" COPYONLY)

file(GLOB grader_modules CONFIGURE_DEPENDS src/tools/grade/*.py)
foreach(module IN LISTS grader_modules)
    cmake_path(GET module FILENAME name)
    configure_file("${module}" "${ORIEL_BUILD_LIBDIR}/oriel/grade/${name}" COPYONLY)
endforeach()

add_executable(Oriel::oshrun IMPORTED GLOBAL)
set_target_properties(Oriel::oshrun PROPERTIES IMPORTED_LOCATION "${PROJECT_BINARY_DIR}/bin/oshrun")

include(cmake/OrielCheck.cmake)
oriel_add_check_target("${PROJECT_BINARY_DIR}/bin" GLOBAL)
add_dependencies(Oriel::check oriel_runtime)

foreach(program info calibrate)
    add_executable(oriel-${program} src/tools/launch/${program}/main.c)
    target_link_libraries(oriel-${program} PRIVATE Oriel::shmem)
    oriel_compile_as_library(oriel-${program})
    set_target_properties(oriel-${program} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}/oriel>"
        INSTALL_RPATH "${ORIEL_ORIGIN}/..;${ORIEL_MPI_LIBRARY_DIRS}")
    add_dependencies(oriel_runtime oriel-${program})
endforeach()

set(wrap_sources main.c arguments.c collect.c deadline.c feed_input.c frames.c launcher.c output.c
    processes.c receive_input.c start_mark.c)
list(TRANSFORM wrap_sources PREPEND src/tools/launch/wrap/)
add_executable(oriel-wrap ${wrap_sources})
target_include_directories(oriel-wrap PRIVATE src)
target_compile_definitions(oriel-wrap PRIVATE _GNU_SOURCE)
set_target_properties(oriel-wrap PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}/oriel>")
add_dependencies(oriel_runtime oriel-wrap)
