target_sources(oriel_objects PRIVATE
    blocking.c buffers.c clock.c error_output.c errors.c handles.c helper_thread.c hooks.c job.c parse.c pe_set.c
    program_threads.c progress.c progress_thread.c segments.c settings.c wait.c)
