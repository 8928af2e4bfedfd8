target_sources(oriel_objects PRIVATE fortran_units.c memory_limits.c process_exit.c unchecked_copy.c)
if(APPLE)
    target_sources(oriel_objects PRIVATE image_macho.c)
    target_link_options(oriel PRIVATE LINKER:-U,__gfortran_flush_i4)
else()
    target_sources(oriel_objects PRIVATE elf_modules.c image_elf.c)
endif()

if(ORIEL_PLATFORM STREQUAL "linux")
    target_sources(oriel_objects PRIVATE
        linux/forced_yield.c linux/inspect_threads.c linux/code_owner.c
        linux/kernel_files.c linux/memory_budgets.c
        linux/pages.c linux/share.c linux/shared_data.c linux/system.c)
    # Lazy binding would write to the very pages that shared_data.c holds read-only.
    target_compile_options(oriel_objects PRIVATE -fno-plt)
else()
    target_sources(oriel_objects PRIVATE
        posix/inspect_threads.c posix/pages.c posix/share.c posix/system.c)
endif()

include(CheckSymbolExists)
check_symbol_exists(__GLIBC__ features.h ORIEL_HAVE_GLIBC)
if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC)
    target_sources(oriel_objects PRIVATE linux/futex.c linux/process_exit.c linux/redirect.c
        linux/cxx_streams.c linux/interruption.c)
else()
    target_sources(oriel_objects PRIVATE posix/futex.c posix/process_exit.c
        posix/cxx_streams.c posix/interruption.c posix/redirect.c)
endif()
