if(NOT ORIEL_FORTRAN_COMPILER)
    return()
endif()
oriel_add_library(oriel_fortran generated/bindings.c local.c)

foreach(library oriel_fortran oriel_fortran_static)
    if(TARGET ${library})
        target_compile_options(${library} INTERFACE
            "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${ORIEL_GNU_FORTRAN_FLAGS}>")
    endif()
endforeach()
