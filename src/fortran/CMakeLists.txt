if(NOT ORIEL_FORTRAN_COMPILER)
    return()
endif()
oriel_add_library(oriel_fortran generated/bindings.c local.c)

# Each binding must jump to its C routine, not call it: the return address that errors, the checker
# and the profiler take is then the Fortran caller's.
set_source_files_properties(generated/bindings.c PROPERTIES
    COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")

foreach(library oriel_fortran oriel_fortran_static)
    if(TARGET ${library})
        target_compile_options(${library} INTERFACE
            "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${ORIEL_GNU_FORTRAN_FLAGS}>")
    endif()
endforeach()
