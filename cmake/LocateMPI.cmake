# Finds the MPI library and its own launcher. Sets, beside what FindMPI sets:
#   ORIEL_MPI_LAUNCHER       the mpiexec that oshrun starts
#   ORIEL_MPI_FAMILY         mpich, openmpi, intel or other: whose options that launcher takes
#   ORIEL_MPI_VERSION        the version that it reports
#   ORIEL_MPI_INCLUDE_DIRS   the folders of MPI's headers that the compiler does not search anyway
#   ORIEL_MPI_LIBRARY_DIRS   the same for MPI's libraries

# Sets `launcher` to the mpiexec beside a compiler, or to nothing: mpicc.X has mpiexec.X.
# mpicc_abi, which builds for MPI 5's standard ABI, has the plain one.
function(oriel_launcher_beside compiler launcher)
    string(REGEX REPLACE "/mpicc(_abi)?([^/]*)$" "/mpiexec\\2" found "${compiler}")
    if(found STREQUAL compiler OR NOT EXISTS "${found}")
        set(found "")
    endif()
    set(${launcher} "${found}" PARENT_SCOPE)
endfunction()

# Debian's plain mpicc and mpiexec are links that move when another MPI is installed. So this
# follows the links of the compiler in `variable`, and keeps the last name that has a launcher.
# MPICH's mpicc_abi may be a link to mpicc, and then only its name chooses the ABI.
function(oriel_pin_compiler variable)
    set(compiler "${${variable}}")
    while(IS_SYMLINK "${compiler}" AND EXISTS "${compiler}")
        cmake_path(GET compiler PARENT_PATH folder)
        file(READ_SYMLINK "${compiler}" compiler)
        cmake_path(ABSOLUTE_PATH compiler BASE_DIRECTORY "${folder}" NORMALIZE)
        oriel_launcher_beside("${compiler}" launcher)
        if(launcher AND (compiler MATCHES "/mpicc_abi[^/]*$" OR NOT ${variable} MATCHES "/mpicc_abi[^/]*$"))
            set(${variable} "${compiler}" PARENT_SCOPE)
        endif()
    endwhile()
endfunction()

# FindMPI resolves a bare name only the first time, and the launcher is found from the path.
if(MPI_C_COMPILER)
    find_program(resolved_mpicc NAMES "${MPI_C_COMPILER}" NO_CACHE)
    if(NOT resolved_mpicc)
        message(FATAL_ERROR "MPI_C_COMPILER is '${MPI_C_COMPILER}', but there is no such program")
    endif()
    oriel_pin_compiler(resolved_mpicc)
    oriel_pin_compiler(ORIEL_CONFIGURED_MPICC)
    # FindMPI would keep the first MPI's libraries, while oshrun took the second one's launcher.
    if(ORIEL_CONFIGURED_MPICC AND NOT resolved_mpicc STREQUAL ORIEL_CONFIGURED_MPICC)
        set(MPI_C_COMPILER "${ORIEL_CONFIGURED_MPICC}" CACHE FILEPATH "MPI compiler for C" FORCE)
        message(FATAL_ERROR "This build folder uses ${ORIEL_CONFIGURED_MPICC}. "
                            "Build for ${resolved_mpicc} in another folder.")
    endif()
    set(MPI_C_COMPILER "${resolved_mpicc}" CACHE FILEPATH "MPI compiler for C" FORCE)
endif()

# conda-forge's wrappers name a compiler that is seldom installed.
foreach(variable MPICH_CC OMPI_CC)
    if(NOT DEFINED ENV{${variable}} AND NOT CMAKE_C_COMPILER MATCHES "mpicc[^/]*$")
        set(ENV{${variable}} "${CMAKE_C_COMPILER}")
    endif()
endforeach()

# The wrappers of Intel MPI from PyPI do not know where they are.
if(resolved_mpicc AND NOT DEFINED ENV{I_MPI_ROOT})
    file(REAL_PATH "${resolved_mpicc}" wrapper)
    cmake_path(SET mpi_prefix NORMALIZE "${wrapper}/../..")
    set(ENV{I_MPI_ROOT} "${mpi_prefix}")
endif()

find_package(MPI 3.0 COMPONENTS C)
if(NOT MPI_C_FOUND)
    message(FATAL_ERROR "Oriel needs an MPI-3 library. Install one (Debian and Ubuntu: "
                        "apt-get install mpich libmpich-dev), or name its compiler with "
                        "-DMPI_C_COMPILER=/path/to/mpicc.")
endif()
if(EXISTS "${MPI_C_COMPILER}")
    oriel_pin_compiler(MPI_C_COMPILER)
    set(MPI_C_COMPILER "${MPI_C_COMPILER}" CACHE FILEPATH "MPI compiler for C" FORCE)
    set(ORIEL_CONFIGURED_MPICC "${MPI_C_COMPILER}" CACHE INTERNAL "The MPI of this build folder")
endif()

if(ORIEL_LAUNCHER)
    set(ORIEL_MPI_LAUNCHER "${ORIEL_LAUNCHER}")
else()
    oriel_launcher_beside("${MPI_C_COMPILER}" ORIEL_MPI_LAUNCHER)
    if(NOT ORIEL_MPI_LAUNCHER)
        set(ORIEL_MPI_LAUNCHER "${MPIEXEC_EXECUTABLE}")
    endif()
endif()

execute_process(COMMAND "${ORIEL_MPI_LAUNCHER}" --version OUTPUT_VARIABLE banner ERROR_QUIET TIMEOUT 20)
string(REGEX MATCH "[0-9]+\\.[0-9]+(\\.[0-9]+)?" ORIEL_MPI_VERSION "${banner}")
if(banner MATCHES "Open MPI|OpenRTE")
    set(ORIEL_MPI_FAMILY openmpi)
    set(ORIEL_MPI_NAME "Open MPI ${ORIEL_MPI_VERSION}")
elseif(banner MATCHES "HYDRA")
    set(ORIEL_MPI_FAMILY mpich)
    set(ORIEL_MPI_NAME "MPICH ${ORIEL_MPI_VERSION}")
elseif(banner MATCHES "Intel.* MPI")
    set(ORIEL_MPI_FAMILY intel)
    set(ORIEL_MPI_NAME "Intel MPI ${ORIEL_MPI_VERSION}")
else()
    set(ORIEL_MPI_FAMILY other)
    set(ORIEL_MPI_NAME "an MPI ${MPI_C_VERSION} library")
endif()

# FindMPI keeps the library that it found first, even if another MPI has since taken its names.
if(NOT ORIEL_LAUNCHER AND NOT ORIEL_MPI_FAMILY STREQUAL "other" AND EXISTS "${MPI_C_HEADER_DIR}/mpi.h")
    file(STRINGS "${MPI_C_HEADER_DIR}/mpi.h" header_says REGEX "^#define +(OPEN_MPI|MPICH_VERSION) ")
    if((header_says MATCHES "OPEN_MPI" AND NOT ORIEL_MPI_FAMILY STREQUAL "openmpi") OR
       (header_says MATCHES "MPICH" AND ORIEL_MPI_FAMILY STREQUAL "openmpi"))
        message(FATAL_ERROR "This build folder uses the MPI of ${MPI_C_HEADER_DIR}/mpi.h, but the launcher "
                            "${ORIEL_MPI_LAUNCHER} belongs to ${ORIEL_MPI_NAME}. Delete ${CMAKE_BINARY_DIR} "
                            "and build again, or name the right launcher with -DORIEL_LAUNCHER=.")
    endif()
endif()
message(STATUS "Oriel runs on ${ORIEL_MPI_NAME}, started by ${ORIEL_MPI_LAUNCHER}")

set(ORIEL_MPI_INCLUDE_DIRS ${MPI_C_INCLUDE_DIRS})
list(REMOVE_ITEM ORIEL_MPI_INCLUDE_DIRS "" ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM MPI_C_LIBRARIES REPLACE "/[^/]*$" "" OUTPUT_VARIABLE ORIEL_MPI_LIBRARY_DIRS)
list(REMOVE_DUPLICATES ORIEL_MPI_LIBRARY_DIRS)
list(REMOVE_ITEM ORIEL_MPI_LIBRARY_DIRS "" ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})

# MPI's withdrawn C++ bindings would need a library of their own.
set(ORIEL_MPI_DEFINITIONS ${MPI_C_COMPILE_DEFINITIONS} MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
