# Makes Oriel::check, which builds a program as `oshcc --check` does. The flags depend on the
# project's compilers, so it asks the commands in `bindir` for them.
function(oriel_add_check_target bindir)
    set(compile_options "")
    set(link_flags "")
    foreach(language C CXX)
        if(NOT CMAKE_${language}_COMPILER_LOADED)
            continue()
        endif()
        set(oshcc "${CMAKE_COMMAND}" -E env "OSHCC_CC=${CMAKE_${language}_COMPILER}" "${bindir}/oshcc" --check)
        execute_process(COMMAND ${oshcc} -showme:compile OUTPUT_VARIABLE flags COMMAND_ERROR_IS_FATAL ANY)
        execute_process(COMMAND ${oshcc} -showme:link OUTPUT_VARIABLE link_flags COMMAND_ERROR_IS_FATAL ANY)
        string(STRIP "${flags}" flags)
        list(APPEND compile_options "$<$<COMPILE_LANGUAGE:${language}>:SHELL:${flags}>")
    endforeach()
    string(STRIP "${link_flags}" link_flags)
    add_library(Oriel::check INTERFACE IMPORTED ${ARGN})
    # As one item, which must start with a dash, the link flags keep their order and their quoting.
    set_target_properties(Oriel::check PROPERTIES
        INTERFACE_COMPILE_OPTIONS "${compile_options}" INTERFACE_LINK_LIBRARIES "-g ${link_flags}")
endfunction()
