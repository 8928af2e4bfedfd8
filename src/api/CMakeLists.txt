target_sources(oriel_objects PRIVATE
    arguments.c atomics.c collectives.c contexts.c generated/atomics.c generated/collectives.c
    generated/contexts.c generated/memory.c generated/ordering.c generated/reductions.c
    generated/rma.c generated/setup.c generated/signals.c generated/teams.c generated/waits.c
    heap.c queries.c rma.c synchronization.c teams.c)
