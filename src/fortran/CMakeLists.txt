if(NOT ORIEL_FORTRAN_COMPILER)
    return()
endif()
oriel_add_library(oriel_fortran generated/bindings.c local.c)

set(check_files check-result-types generated/result-types.txt)
foreach(file IN LISTS check_files)
    cmake_path(GET file FILENAME name)
    configure_file(${file} "${ORIEL_BUILD_LIBDIR}/oriel/${name}" COPYONLY)
endforeach()
install(PROGRAMS check-result-types DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")
install(FILES generated/result-types.txt DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")

foreach(library oriel_fortran oriel_fortran_static)
    if(TARGET ${library})
        target_compile_options(${library} INTERFACE
            "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${ORIEL_GNU_FORTRAN_FLAGS}>")
        set(check "$<TARGET_FILE_DIR:Oriel::fortran>/oriel/check-result-types")
        target_compile_options(${library} INTERFACE
            "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-wrapper;${check}>")
    endif()
endforeach()
