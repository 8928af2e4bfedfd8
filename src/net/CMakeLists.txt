target_sources(oriel_objects PRIVATE
    aggregate.c apply.c batch.c bins.c bulk.c bulk_pieces.c channel.c credit.c heartbeat.c
    hosts.c inbox.c operations.c)
