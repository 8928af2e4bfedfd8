# liboriel_tasks, which users link as Oriel::tasks. Only it needs Boost.Context and a C++ compiler.
find_library(ORIEL_BOOST_CONTEXT NAMES boost_context boost_context-mt
    HINTS ${Boost_ROOT} ${BOOST_ROOT} ENV Boost_ROOT ENV BOOST_ROOT PATH_SUFFIXES lib
    DOC "The Boost.Context library, for tasks")
find_path(ORIEL_BOOST_INCLUDE_DIR boost/context/detail/fcontext.hpp
    HINTS ${Boost_ROOT} ${BOOST_ROOT} ENV Boost_ROOT ENV BOOST_ROOT PATH_SUFFIXES include
    DOC "The folder that holds Boost's headers")
if(NOT ORIEL_BOOST_CONTEXT OR NOT ORIEL_BOOST_INCLUDE_DIR OR NOT CMAKE_CXX_COMPILER
        OR CMAKE_DISABLE_FIND_PACKAGE_Boost)
    message(STATUS "Oriel leaves out tasks (Oriel::tasks, ISx and UTS) for lack of Boost.Context "
        "or a C++ compiler: install libboost-context-dev and g++, or set Boost_ROOT")
    return()
endif()

# The one C++ file uses nothing of the C++ runtime, so C programs do not load it.
enable_language(CXX)
set(CMAKE_CXX_IMPLICIT_LINK_LIBRARIES "")
set_source_files_properties(fibers/boost_context.cpp PROPERTIES
    COMPILE_OPTIONS "-fno-exceptions;-fno-sanitize=all;-fvisibility=hidden")

oriel_add_library(oriel_tasks
    lifecycle.c tasks.c
    constructs/loops.c constructs/promises.c constructs/scopes.c constructs/spawn.c
    constructs/when.c
    fibers/boost_context.cpp fibers/fiber.c fibers/stacks.c
    scheduler/deque.c scheduler/idle.c scheduler/polling.c scheduler/scheduler.c
    scheduler/waiting_threads.c scheduler/workers.c
    shmem/actors.c shmem/hook.c shmem/locks.c shmem/worker_contexts.c
    ../platform/${ORIEL_PLATFORM}/stack_guard.c)
target_include_directories(oriel_tasks SYSTEM PRIVATE "${ORIEL_BOOST_INCLUDE_DIR}")
target_link_libraries(oriel_tasks PRIVATE "${ORIEL_BOOST_CONTEXT}")
set_source_files_properties(constructs/scopes.c PROPERTIES COMPILE_OPTIONS -fexceptions)
set_target_properties(oriel_tasks PROPERTIES LINKER_LANGUAGE C INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET oriel_tasks_static)
    target_link_libraries(oriel_tasks_static INTERFACE "${ORIEL_BOOST_CONTEXT}")
endif()
