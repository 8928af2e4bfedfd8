# A library of its own keeps these names out of liboriel, and out of programs that don't call them.
oriel_add_library(oriel_legacy alltoallv.c generated/routines.c)
