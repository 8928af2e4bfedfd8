target_sources(oriel_objects PRIVATE text.c)

add_subdirectory(symbols)
