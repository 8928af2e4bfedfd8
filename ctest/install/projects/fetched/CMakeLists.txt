# A user's project, in C only, that fetches Oriel from the git repository at ORIEL_URL.
cmake_minimum_required(VERSION 3.21)
project(Fetched C)
include(FetchContent)
FetchContent_Declare(Oriel GIT_REPOSITORY "${ORIEL_URL}" GIT_TAG main)
FetchContent_MakeAvailable(Oriel)
include(../programs.cmake)

add_executable(static_tasks ../tasks.c)
target_link_libraries(static_tasks PRIVATE Oriel::tasks_static)
