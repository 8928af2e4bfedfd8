oriel_add_tool(oriel_python endings.c interrupts.c output.c python.c)
if(NOT APPLE)
    target_link_options(oriel_python PRIVATE LINKER:--as-needed) # it reads no debug information
endif()
