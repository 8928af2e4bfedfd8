target_sources(oriel_objects PRIVATE
    api.c handlers.c messages.c outbox.c over_memory.c over_mpi.c)
