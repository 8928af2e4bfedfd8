target_sources(oriel_tools_common PRIVATE call_stack.c line_table.c lines.c)

if(ORIEL_PLATFORM STREQUAL "linux")
    target_sources(oriel_tools_common PRIVATE
        linux/dwarf_expression.c linux/inspect.c linux/libdw.c linux/local_variables.c)
else()
    target_sources(oriel_tools_common PRIVATE posix/inspect.c posix/local_variables.c)
endif()

if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC)
    target_sources(oriel_tools_common PRIVATE linux/thread_stacks.c)
else()
    target_sources(oriel_tools_common PRIVATE posix/thread_stacks.c)
endif()
