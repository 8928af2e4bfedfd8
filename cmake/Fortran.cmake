# The Fortran compiler, which only oshfort runs: liboriel_fortran itself is written in C.
if(CMAKE_Fortran_COMPILER)
    set(ORIEL_FORTRAN_COMPILER "${CMAKE_Fortran_COMPILER}" CACHE FILEPATH "What oshfort runs")
endif()
find_program(ORIEL_FORTRAN_COMPILER NAMES $ENV{FC} gfortran DOC "What oshfort runs; OFF for no Fortran")
if(NOT ORIEL_FORTRAN_COMPILER)
    message(STATUS "No Fortran compiler, so no oshfort (Debian and Ubuntu: apt-get install gfortran)")
    return()
endif()

# shpalloc takes a Cray pointer.
set(ORIEL_GFORTRAN_FLAGS -fcray-pointer)
# Since version 10, gfortran refuses a file that gives shmem_putmem buffers of several types, and
# hexadecimal constants such as X'FF'. Programs for shmem.fh have both.
set(ORIEL_GFORTRAN_10_FLAGS -fallow-argument-mismatch -fallow-invalid-boz)

# mpif.h, MPI's modules and their libraries are where mpicc.X's neighbour mpifort.X says.
string(REGEX REPLACE "mpicc([^/]*)$" "mpifort\\1" mpifort "${MPI_C_COMPILER}")
execute_process(COMMAND "${mpifort}" -show OUTPUT_VARIABLE shown ERROR_QUIET TIMEOUT 20)
separate_arguments(ORIEL_MPI_FORTRAN_INCLUDES UNIX_COMMAND "${shown}")
list(REMOVE_DUPLICATES ORIEL_MPI_FORTRAN_INCLUDES)
set(ORIEL_MPI_FORTRAN_LIBRARIES ${ORIEL_MPI_FORTRAN_INCLUDES})
list(FILTER ORIEL_MPI_FORTRAN_INCLUDES INCLUDE REGEX "^-I")
list(FILTER ORIEL_MPI_FORTRAN_LIBRARIES INCLUDE REGEX "^-L|^-lmpi")

# oshfort is oshcc with other flags.
function(oriel_write_fortran_compiler output)
    list(APPEND ORIEL_GFORTRAN_FLAGS ${ORIEL_PROGRAM_COMPILE_FLAGS})
    set(ORIEL_PROGRAM_COMPILE_FLAGS "")
    set(mpi_compile_flags ${ORIEL_MPI_FORTRAN_INCLUDES})
    list(PREPEND mpi_link_flags ${ORIEL_AS_NEEDED_BEGIN} ${ORIEL_MPI_FORTRAN_LIBRARIES} ${ORIEL_AS_NEEDED_END})
    list(PREPEND optional_libraries -loriel_fortran)
    foreach(variable ORIEL_PROGRAM_COMPILE_FLAGS ORIEL_GFORTRAN_FLAGS ORIEL_GFORTRAN_10_FLAGS
            mpi_compile_flags mpi_link_flags optional_libraries)
        oriel_quote(${variable})
    endforeach()
    oriel_write_compiler("${output}" oshfort Fortran OSHCC_FC "${ORIEL_FORTRAN_COMPILER}")
endfunction()
