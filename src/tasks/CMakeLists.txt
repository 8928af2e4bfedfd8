# liboriel_tasks, which users link as Oriel::tasks. Only it needs Boost.Context. Boost's own CMake
# package wants a C++ compiler, so this looks for the library's file.
find_library(ORIEL_BOOST_CONTEXT NAMES boost_context boost_context-mt
    HINTS ${Boost_ROOT} ${BOOST_ROOT} ENV Boost_ROOT ENV BOOST_ROOT PATH_SUFFIXES lib
    DOC "The Boost.Context library, for tasks")
if(NOT ORIEL_BOOST_CONTEXT OR CMAKE_DISABLE_FIND_PACKAGE_Boost)
    message(STATUS "Oriel leaves out tasks (Oriel::tasks, ISx and UTS) for lack of Boost.Context: "
        "install libboost-context-dev, or set Boost_ROOT")
    return()
endif()

oriel_add_library(oriel_tasks
    deque.c fiber.c hook.c idle.c locks.c loops.c promises.c scheduler.c scopes.c stacks.c
    watch.c when.c worker_contexts.c workers.c ../platform/${ORIEL_PLATFORM}/stack_guard.c)
target_link_libraries(oriel_tasks PRIVATE "${ORIEL_BOOST_CONTEXT}")
set_source_files_properties(scopes.c PROPERTIES COMPILE_OPTIONS -fexceptions)
if(APPLE)
    target_link_options(oriel_tasks PRIVATE LINKER:-U,___cxa_get_globals)
endif()
set_target_properties(oriel_tasks PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(TARGET oriel_tasks_static)
    target_link_libraries(oriel_tasks_static INTERFACE "${ORIEL_BOOST_CONTEXT}")
endif()

include(CheckLibraryExists)
check_library_exists("${ORIEL_BOOST_CONTEXT}" jump_fcontext "" ORIEL_BOOST_HAS_C_NAMES)
if(ORIEL_BOOST_HAS_C_NAMES)
    target_compile_definitions(oriel_tasks PRIVATE ORIEL_BOOST_HAS_C_NAMES)
endif()
