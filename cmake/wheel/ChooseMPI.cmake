# Finds a wheel's MPI: the one that $MPICC names, or else PyPI's MPICH. pip has made the same choice,
# in packaging/wheel/mpi_requirement.py. Sets ORIEL_USES_PYPI_MPI, beside what LocateMPI.cmake sets.
if(MPI_C_COMPILER AND NOT ORIEL_CONFIGURED_MPICC)
    message(FATAL_ERROR "pip must know of the MPI too, so name it in the environment and not as "
                        "MPI_C_COMPILER: MPICC=${MPI_C_COMPILER} pip install ...")
endif()

string(STRIP "$ENV{MPICC}" mpicc)
if(NOT mpicc STREQUAL "")
    find_program(found_mpicc NAMES "${mpicc}" NO_CACHE)
    if(NOT found_mpicc)
        message(FATAL_ERROR "MPICC is '${mpicc}', but there is no such program. "
                            "Load your MPI's module, or unset MPICC to use PyPI's MPICH.")
    endif()
    set(MPI_C_COMPILER "${found_mpicc}" CACHE FILEPATH "MPI compiler for C" FORCE)
    include(cmake/LocateMPI.cmake)
    return()
endif()

set(ORIEL_USES_PYPI_MPI ON)
# The wheel's users may have a gfortran though its builder has none.
set(ORIEL_FORTRAN_COMPILER gfortran CACHE STRING "What oshfort runs")

execute_process(COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/packaging/wheel/mpi_requirement.py"
    OUTPUT_VARIABLE mpi_prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

# FindMPI is given the answers, since this mpicc does not quote the spaces in its own.
find_library(mpi_library NAMES libmpi.so.12 mpi PATHS "${mpi_prefix}/lib" NO_DEFAULT_PATH NO_CACHE REQUIRED)
set(MPI_C_COMPILER "${mpi_prefix}/bin/mpicc" CACHE FILEPATH "MPI compiler for C" FORCE)
set(MPI_C_INCLUDE_PATH "${mpi_prefix}/include")
set(MPI_C_HEADER_DIR "${mpi_prefix}/include" CACHE PATH "" FORCE)
set(MPI_C_LIB_NAMES mpi CACHE STRING "" FORCE)
set(MPI_mpi_LIBRARY "${mpi_library}" CACHE FILEPATH "" FORCE)
include(cmake/LocateMPI.cmake)

# pip deletes this copy of MPI after the build. Programs use the one that it installs beside Oriel.
link_directories("${mpi_prefix}/lib")
set(MPI_C_LIBRARIES -lmpi)
set(ORIEL_MPI_INCLUDE_DIRS "")
set(ORIEL_MPI_LIBRARY_DIRS "")
