oriel_add_tool(oriel_simulate deliveries.c inexact.c pct.c polling.c scheduler.c simulate.c threads.c turns.c watchdog.c
    predict/batches.c predict/clock.c predict/cluster.c predict/collectives.c predict/figures.c
    predict/operations.c predict/policy.c predict/predict.c predict/program_clocks.c predict/sites.c
    predict/stopwatch.c
    ../../net/aggregate.c) # it keeps no state, and the model follows its rules
