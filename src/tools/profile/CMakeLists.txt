oriel_add_tool(oriel_profile
    pe_profile.c profile.c session.c ${ORIEL_PLATFORM}/preload.c
    generated/routines.c generated/wrappers.c
    record/calls.c record/counters.c record/events.c record/regions.c record/sites.c
    record/timeline.c record/unwrapped.c record/waiting.c
    report/advice.c report/digest.c report/gather.c report/output.c report/report.c
    report/run.c report/source.c report/summary.c report/trace.c report/transfer.c)
target_link_libraries(oriel_profile PRIVATE oriel) # for pshmem_*
target_include_directories(oriel_profile PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Joins the files of report/page/ into one page, and writes its two halves as arrays for report.c.
function(oriel_embed_report)
    set(scripts report/page/toolkit.js report/page/model.js report/page/charts.js
        report/page/tables.js report/page/page.js)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
        report/page/page.html report/page/style.css ${scripts})
    set(SCRIPT "")
    foreach(script IN LISTS scripts)
        file(READ ${script} text)
        string(APPEND SCRIPT "${text}\n")
    endforeach()
    file(READ report/page/style.css STYLE)
    file(READ report/page/page.html page)
    string(REGEX MATCH "^(.*)@SUMMARY@(.*)$" page "${page}")
    set(head "${CMAKE_MATCH_1}")
    set(tail "${CMAKE_MATCH_2}")
    foreach(half head tail)
        string(CONFIGURE "${${half}}" text @ONLY)
        string(HEX "${text}" bytes)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
        file(CONFIGURE OUTPUT report_${half}.inc CONTENT "${bytes}\n")
    endforeach()
endfunction()
oriel_embed_report()
