oriel_add_tool(oriel_simulate deliveries.c inexact.c pct.c polling.c scheduler.c simulate.c threads.c turns.c watchdog.c)
