target_sources(oriel_tools_common PRIVATE
    call_stack.c data_types.c large_stack.c lines.c names.c python_frames.c source_frames.c
    source_text.c
    ${ORIEL_PLATFORM}/imports.c ${ORIEL_PLATFORM}/inspect.c)

if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC)
    target_sources(oriel_tools_common PRIVATE linux/thread_stacks.c)
else()
    target_sources(oriel_tools_common PRIVATE posix/thread_stacks.c)
endif()

if(LibDW_FOUND)
    target_sources(oriel_tools_common PRIVATE
        libdw/dwarf_expression.c libdw/files.c libdw/function_names.c libdw/global_variables.c
        libdw/local_variables.c libdw/source_places.c libdw/symbol_table.c libdw/type_entries.c
        libdw/units.c)
    target_link_libraries(oriel_tools_common PRIVATE LibDW::LibDW)
else()
    target_sources(oriel_tools_common PRIVATE no_libdw/debug_info.c)
endif()
