#include "mpi-backend/capabilities.h"

#include "mpi-backend/workarounds/table.h"

struct oriel_mpi_capabilities oriel_mpi_capabilities(void) {
    return (struct oriel_mpi_capabilities){
        .atomics_block = oriel_workaround_on(ORIEL_WORKAROUND_BLOCKING_ATOMICS),
        .transfers_block = oriel_workaround_on(ORIEL_WORKAROUND_BLOCKING_RGET),
        .creates_windows = !oriel_workaround_on(ORIEL_WORKAROUND_LONE_PE),
        .misses_deaths = oriel_workaround_on(ORIEL_WORKAROUND_HEARTBEAT),
    };
}
