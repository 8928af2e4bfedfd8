target_sources(oriel_objects PRIVATE aggregate.c apply.c channel.c heartbeat.c inbox.c operations.c)
