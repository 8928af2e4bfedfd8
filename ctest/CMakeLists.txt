# Each folder with test_*.py files is one CTest test. The harness learns about the build from a file.
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/oriel-build.ini" @ONLY CONTENT [[
[build]
version = @PROJECT_VERSION@
mpi = @ORIEL_MPI_FAMILY@
mpi_version = @ORIEL_MPI_VERSION@
mpicc = @MPI_C_COMPILER@
mpiexec = @ORIEL_MPI_LAUNCHER@
cc = @CMAKE_C_COMPILER@
emulator = @CMAKE_CROSSCOMPILING_EMULATOR@
platform = @ORIEL_PLATFORM@
libdw = @LibDW_FOUND@
capstone = @Capstone_FOUND@
sanitize = @ORIEL_SANITIZE@
]])

find_program(ORIEL_PYTEST NAMES pytest pytest-3 DOC "The pytest that runs the tests")
if(NOT ORIEL_PYTEST)
    message(STATUS "The tests need pytest (Debian and Ubuntu: apt-get install python3-pytest)")
    set(ORIEL_PYTEST pytest)
endif()

file(GLOB areas CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */test_*.py)
list(TRANSFORM areas REPLACE "/.*" "")
list(REMOVE_DUPLICATES areas)
foreach(area IN LISTS areas)
    add_test(NAME ${area} COMMAND "${ORIEL_PYTEST}" -q "ctest/${area}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(${area} PROPERTIES ENVIRONMENT "ORIEL_BUILD=${PROJECT_BINARY_DIR}" TIMEOUT 1800)
endforeach()
