target_sources(oriel_objects PRIVATE
    backlog.c handlers.c messages.c outbox.c over_channel.c over_memory.c)
set_source_files_properties(handlers.c TARGET_DIRECTORY oriel_objects
    PROPERTIES COMPILE_OPTIONS -fexceptions)
