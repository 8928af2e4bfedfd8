target_sources(oriel_objects PRIVATE
    access.c host_sync.c)
