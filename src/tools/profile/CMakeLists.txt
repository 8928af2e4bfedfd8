oriel_add_tool(oriel_profile
    pe_profile.c profile.c session.c ${ORIEL_PLATFORM}/preload.c
    generated/routines.c generated/wrappers.c
    record/calls.c record/counters.c record/events.c record/regions.c record/sites.c
    record/timeline.c record/unwrapped.c record/waiting.c
    report/advice.c report/digest.c report/gather.c report/output.c report/report.c
    report/run.c report/source.c report/summary.c report/trace.c report/transfer.c)
target_link_libraries(oriel_profile PRIVATE oriel) # for pshmem_*
oriel_embed_page(oriel_profile report/page
    SCRIPTS toolkit.js readout.js model.js address.js charts.js tables.js page.js)
