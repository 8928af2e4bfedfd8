target_sources(oriel_objects PRIVATE
    access.c board.c collectives.c fast_path.c)
