"""Runs the program that checks what host-mates share, and reads its output."""

import re


def program(oriel):
    maps_globals = int(oriel.platform == "linux")
    return oriel.compile("ctest/cluster/programs/host_mates.c", f"-DMAPS_GLOBALS={maps_globals}")


def shared_teams(result):
    """The members of each PE's SHMEM_TEAM_SHARED, in the order of the PEs."""
    lines = re.findall(r"^PE (\d+): (.*)$", result.ok().stdout, re.MULTILINE)
    return [members for _, members in sorted(lines, key=lambda line: int(line[0]))]
