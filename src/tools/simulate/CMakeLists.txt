oriel_add_tool(oriel_simulate deliveries.c inexact.c pct.c scheduler.c simulate.c turns.c watchdog.c)
