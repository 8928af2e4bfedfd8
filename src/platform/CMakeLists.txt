target_sources(oriel_objects PRIVATE
    fortran_units.c memory_limits.c pipes.c process_exit.c unchecked_copy.c)
if(APPLE)
    target_sources(oriel_objects PRIVATE image_macho.c)
else()
    target_sources(oriel_objects PRIVATE elf_modules.c image_elf.c)
endif()

if(ORIEL_PLATFORM STREQUAL "linux")
    target_sources(oriel_objects PRIVATE
        linux/forced_yield.c linux/inspect_threads.c linux/code_owner.c
        linux/kernel_files.c linux/libraries.c linux/memory_budgets.c
        linux/pages.c linux/share.c linux/shared_data.c linux/system.c)
    # Lazy binding would write to the very pages that shared_data.c holds read-only.
    target_compile_options(oriel_objects PRIVATE -fno-plt)
else()
    target_sources(oriel_objects PRIVATE
        posix/inspect_threads.c posix/libraries.c posix/pages.c posix/share.c posix/system.c)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT ORIEL_HAVE_GLIBC)
    # musl gives a thread 128 KiB of stack, which is too little for MPI, unless a library asks for more.
    target_link_options(oriel PRIVATE LINKER:-z,stack-size=2097152)
endif()

if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC)
    target_sources(oriel_objects PRIVATE linux/futex.c linux/process_exit.c linux/redirect.c
        linux/cxx_streams.c linux/exit_wrappers.c linux/interruption.c)

    add_library(oriel_exit SHARED linux/exit_wrappers.c)
    oriel_compile_as_library(oriel_exit)
    target_compile_definitions(oriel_exit PRIVATE ORIEL_EXPORT_EXIT_WRAPPERS)
    target_link_libraries(oriel_exit PRIVATE ${CMAKE_DL_LIBS})
    if(ORIEL_STATIC)
        # The static twin replaces nothing, since a static C library would leave nothing to call next.
        add_library(oriel_exit_unexported OBJECT linux/exit_wrappers.c)
        oriel_compile_as_library(oriel_exit_unexported)
    endif()
    oriel_ship_library(oriel_exit oriel_exit_unexported)
else()
    target_sources(oriel_objects PRIVATE posix/futex.c posix/process_exit.c
        posix/cxx_streams.c posix/interruption.c posix/redirect.c)
endif()
