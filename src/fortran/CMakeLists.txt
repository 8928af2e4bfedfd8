if(NOT ORIEL_FORTRAN_COMPILER)
    return()
endif()
oriel_add_library(oriel_fortran generated/adapters.c generated/bindings.c arrays.c handles.c local.c)
# An adapter must end in a jump, so that errors and tools see the program's return address.
set_source_files_properties(generated/adapters.c PROPERTIES
    COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")

set(helpers "${ORIEL_BUILD_LIBDIR}/oriel")
set(scripts check-result-types module-flag)
set(data generated/result-types.txt generated/shmem.f90)
foreach(file IN LISTS scripts data)
    cmake_path(GET file FILENAME name)
    configure_file(${file} "${helpers}/${name}" COPYONLY)
endforeach()
install(PROGRAMS ${scripts} DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")
install(FILES ${data} DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")

execute_process(COMMAND "${helpers}/module-flag" "${helpers}/modules" "${ORIEL_FORTRAN_COMPILER}"
    OUTPUT_VARIABLE module_flag OUTPUT_STRIP_TRAILING_WHITESPACE)
if(module_flag)
    cmake_path(GET module_flag FILENAME key)
    install(DIRECTORY "${helpers}/modules/${key}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel/modules")
else()
    message(STATUS "${ORIEL_FORTRAN_COMPILER} made no shmem.mod, so oshfort will make one when it first runs")
endif()

foreach(library oriel_fortran oriel_fortran_static)
    if(TARGET ${library})
        target_compile_options(${library} INTERFACE
            "$<BUILD_INTERFACE:$<$<COMPILE_LANGUAGE:Fortran>:${module_flag}>>")
        set(check "$<TARGET_FILE_DIR:Oriel::fortran>/oriel/check-result-types")
        set(lenient "$<$<VERSION_GREATER_EQUAL:$<Fortran_COMPILER_VERSION>,10>:${ORIEL_GFORTRAN_10_FLAGS}>")
        target_compile_options(${library} INTERFACE
            "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${ORIEL_GFORTRAN_FLAGS};${lenient};-wrapper;${check}>")
    endif()
endforeach()
