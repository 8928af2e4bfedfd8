# Nobody links the profiler: oshrun, or liboriel itself, preloads it.
set(ORIEL_STATIC OFF)
oriel_add_library(oriel_profile
    advice.c calls.c counters.c digest.c events.c gather.c json.c output.c pe_profile.c profile.c
    regions.c report.c run.c session.c sites.c source.c summary.c timeline.c trace.c waiting.c
    generated/routines.c generated/wrappers.c)
target_include_directories(oriel_profile PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

# Joins the files of report/ into one page, and writes its two halves as arrays for report.c.
function(oriel_embed_report)
    set(scripts report/toolkit.js report/model.js report/charts.js report/tables.js report/page.js)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
        report/page.html report/style.css ${scripts})
    set(SCRIPT "")
    foreach(script IN LISTS scripts)
        file(READ ${script} text)
        string(APPEND SCRIPT "${text}\n")
    endforeach()
    file(READ report/style.css STYLE)
    file(READ report/page.html page)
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
