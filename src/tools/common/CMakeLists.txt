# What each tool has its own copy of.
add_library(oriel_tools_common STATIC delayed.c json.c runtime.c text.c ${ORIEL_PLATFORM}/command.c
    python/interpreter.c python/stacks.c)
oriel_compile_as_library(oriel_tools_common)
target_link_libraries(oriel_tools_common PUBLIC Threads::Threads ${ORIEL_SYSTEM_LIBRARIES})
if(ORIEL_HAVE_GLIBC)
    # Other models allocate a thread's variables at first use, which may be inside malloc or a signal handler.
    target_compile_options(oriel_tools_common PUBLIC -ftls-model=initial-exec)
endif()

# The runtime's files that keep no state.
target_sources(oriel_tools_common PRIVATE
    ../../base/blocking.c
    ../../base/clock.c ../../base/errors.c ../../base/helper_thread.c ../../base/parse.c
    ../../base/pe_set.c ../../platform/${ORIEL_PLATFORM}/code_owner.c
    ../../platform/${ORIEL_PLATFORM}/inspect_threads.c)
if(ORIEL_PLATFORM STREQUAL "linux")
    target_sources(oriel_tools_common PRIVATE ../../platform/elf_modules.c)
endif()
if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC)
    target_sources(oriel_tools_common PRIVATE ../../platform/linux/futex.c ../../platform/linux/redirect.c)
else()
    target_sources(oriel_tools_common PRIVATE ../../platform/posix/futex.c ../../platform/posix/redirect.c)
endif()

add_subdirectory(page)
add_subdirectory(symbols)
