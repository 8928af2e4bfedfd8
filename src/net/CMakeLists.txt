target_sources(oriel_objects PRIVATE
    aggregate.c apply.c batch.c bins.c channel.c credit.c heartbeat.c hosts.c inbox.c operations.c)
