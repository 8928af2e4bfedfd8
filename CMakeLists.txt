cmake_minimum_required(VERSION 3.21)
project(Oriel VERSION 0.1.0 DESCRIPTION "OpenSHMEM 1.6 on any MPI-3 library" LANGUAGES C)

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Toolchain.cmake)
include(cmake/LocateMPI.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(src)
add_subdirectory(contexts)
add_subdirectory(mpi-backend)
oriel_add_user_targets()

include(cmake/Commands.cmake)
include(cmake/Install.cmake)

if(ORIEL_EXAMPLES)
    add_subdirectory(examples)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    enable_testing()
    add_subdirectory(ctest)
endif()
