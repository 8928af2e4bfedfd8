target_sources(oriel_objects PRIVATE
    atomic_run.c batch.c context.c management.c fast_path.c inbox.c parcels.c pulse.c remote.c route.c staging.c
    targets.c window_allocator.c)
