target_sources(oriel_objects PRIVATE
    active_set.c allocator.c conditions.c heap.c heap_pages.c lock.c team.c team_ids.c)
