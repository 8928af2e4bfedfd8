/* What the PEs tell each other at start-up, before any memory is mapped. */
#ifndef ORIEL_RUNTIME_START_JOB_SETUP_H
#define ORIEL_RUNTIME_START_JOB_SETUP_H

#include "base/call.h"
#include "mpi-backend/runtime.h"

/* Records this PE's host: the real one, or its part of it under ORIEL_SIMULATE_HOSTS. */
void oriel_job_set_host(const struct oriel_placing *placing);

/* Collective. Refuses a job whose PEs disagree on a setting that they must share, notices
 * different executables, and counts the cores. */
void oriel_job_setup(const struct oriel_call *call);

#endif
