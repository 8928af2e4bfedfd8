"""Expands one table of types and routines into the public headers and the typed entry points."""
