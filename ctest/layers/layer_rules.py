"""Reads the libraries' sources and objects, and says where they break the order of the layers."""

import functools
import json
import os
import re
import shlex
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

# A folder may call and include only lower rows. A file belongs to the longest folder that holds it.
ROWS = [
    ["src/platform"],
    ["src/base"],
    ["src/direct", "mpi-backend"],
    ["src/net", "src/collectives"],
    ["contexts"],
    ["src/core"],
    ["src/messages"],
    ["src/runtime"],
    # The entry points, and the libraries that a program links beside liboriel.
    ["src/api", "src/fortran", "src/legacy", "src/tasks", "mpi-backend/interpose"],
    ["src/tools/common"],
    # The tools. The checker's MPI calls are a folder of their own, since they need mpi.h.
    [
        "src/tools/check",
        "src/tools/profile",
        "src/tools/simulate",
        "src/tools/launch",
        "src/tools/python",
    ],
]
PART_OF = {"mpi-backend/check/": "src/tools/check"}
ROW_OF = {folder: row for row, folders in enumerate(ROWS) for folder in folders}

# The files of each deliberate recursion inside a folder, with its reason.
RECURSIONS = {}

CORE = "oriel_objects"
TOOLS_COMMON = "oriel_tools_common"
TOOLS = {"oriel_checker", "oriel_profile", "oriel_python", "oriel_simulate", TOOLS_COMMON}
# base/errors.c calls these. The runtime has the real ones, and a tool's pass the call on to those.
DEFINED_ON_BOTH_SIDES = {"oriel_say", "oriel_abort_job"}
PUBLIC_NAME = re.compile(
    r"SHMEM_|p?shmemx?_|p?(start_pes|_my_pe|_num_pes|sh(malloc|free|realloc|memalign))$"
)
# Each build takes one of these, so they define the same names.
PLATFORM_VARIANT = re.compile(r"(?<=/)(linux/|posix/|image_|(no_)?libdw/|(no_)?capstone/).*")

COMMENT_OR_STRING = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.S
)
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.M)
TAG_DEFINITION = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
FUNCTION_DEFINITION = re.compile(
    r"^(?=\w)[^;{}=#]*?\b(\w+)\((?:[^;{}()]|\((?:[^;{}()]|\([^;{}()]*\))*\))*\)\s*\{", re.M
)


@dataclass
class Object:
    library: str
    source: str
    defines: set = field(default_factory=set)
    uses: set = field(default_factory=set)


@dataclass
class Code:
    texts: dict  # by path from the repository's root
    objects: list


def telling_part(path):
    """Of a long generated file only the includes count: its symbols tell the rest."""
    text = path.read_text()
    return "\n".join(re.findall("#include.*", text)) if path.parent.name == "generated" else text


def read_code(root, build):
    texts = {
        str(path.relative_to(root)): telling_part(path)
        for top in ("src", "contexts", "mpi-backend")
        for path in (root / top).rglob("*")
        if path.suffix in (".c", ".h", ".cpp")
    }
    objects = {}
    # The build folder may also hold objects of files that have since been moved.
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = os.path.relpath(Path(entry["file"]).resolve(), root)
        if source in texts:
            words = shlex.split(entry["command"])
            path = os.path.join(entry["directory"], words[words.index("-o") + 1])
            objects[path] = Object(re.search(r"CMakeFiles/([^/]+)\.dir/", path)[1], source)
    for line in subprocess.check_output(["nm", "-gPA", *objects], text=True).splitlines():
        path, symbol = line.rsplit(": ", 1)
        name, kind = symbol.split()[:2]
        (objects[path].uses if kind in "Uwv" else objects[path].defines).add(name)
    return Code(texts, list(objects.values()))


def folder_of(path):
    for part, folder in PART_OF.items():
        if path.startswith(part):
            return folder
    return max((f for f in ROW_OF if path.startswith(f + "/")), key=len, default=None)


@functools.cache
def without_comments(text):
    return COMMENT_OR_STRING.sub(lambda found: " " if found[0][0] == "/" else found[0], text)


def calls(code):
    """(caller, callee, symbol). A name is sought in the caller's library before the others."""
    homes = {(o.library, name): o.source for o in code.objects for name in o.defines}
    for caller in code.objects:
        for name in sorted(caller.uses):
            if name in DEFINED_ON_BOTH_SIDES:
                yield caller.source, homes[CORE, name], name
            elif (caller.library, name) in homes:
                yield caller.source, homes[caller.library, name], name
            elif caller.library in TOOLS and (TOOLS_COMMON, name) in homes:
                yield caller.source, homes[TOOLS_COMMON, name], name
            # Like a user's program, a companion library may call the public routines.
            elif (CORE, name) in homes and not PUBLIC_NAME.match(name):
                yield caller.source, homes[CORE, name], name


def includes(code):
    for path, text in code.texts.items():
        for name in INCLUDE.findall(without_comments(text)):
            places = (os.path.normpath(Path(base, name)) for base in (Path(path).parent, "src", ""))
            if header := next((place for place in places if place in code.texts), None):
                yield path, header, f"#include {name}"


def upward_edges(edges):
    for user, used, what in edges:
        above, below = folder_of(user), folder_of(used)
        if above and below and above != below and ROW_OF[below] >= ROW_OF[above]:
            yield f"{user} (row {ROW_OF[above]}) uses {used} (row {ROW_OF[below]}): {what}"


def cycles(edges, recursions):
    graph = defaultdict(set)
    for user, used, _ in edges:
        graph[user].add(used)
    reach = {}
    for start in list(graph):
        reach[start], todo = set(), [start]
        while todo:
            new = graph[todo.pop()] - reach[start]
            reach[start] |= new
            todo += new
    knots = {frozenset(b for b in reach[a] if a in reach.get(b, ())) for a in reach} - {frozenset()}
    for knot in knots:
        if knot not in recursions or len(set(map(folder_of, knot))) > 1:
            steps = {(a, b): what for a, b, what in edges if a in knot and b in knot}
            yield "cycle:" + "".join(f"\n    {a} -> {b}: {what}" for (a, b), what in steps.items())
    for gone in set(recursions) - knots:
        yield f"listed as a recursion, but is none: {', '.join(sorted(gone))}"


def mpi_outside_the_backend(code):
    for path, text in code.texts.items():
        if path.startswith("mpi-backend/"):
            continue
        text = without_comments(text)
        for name in INCLUDE.findall(text):
            if re.search(r"(^|/)mpi\.h$|^mpi-backend/(internal\.h|workarounds)", name):
                yield f"{path} includes {name}, which is private to mpi-backend/"
        for name in sorted(set(re.findall(r"\b(?:ORIEL_WORKAROUND|oriel_workaround)_\w+", text))):
            yield f"{path} names {name}, which is private to mpi-backend/"
    for found in code.objects:
        for name in sorted(found.uses):
            if re.match("P?MPI_", name) and not found.source.startswith("mpi-backend/"):
                yield f"{found.source} calls {name} from outside mpi-backend/"


@functools.cache
def definitions(text):
    text = COMMENT_OR_STRING.sub(" ", text)
    patterns = {"type": TAG_DEFINITION, "function": FUNCTION_DEFINITION}
    return [(kind, name) for kind, pattern in patterns.items() for name in pattern.findall(text)]


def names_defined_twice(code):
    """A name without Oriel's prefix that one source file keeps to itself may be used again."""
    homes = defaultdict(set)
    for path, text in code.texts.items():
        for kind, name in definitions(text):
            if name in DEFINED_ON_BOTH_SIDES:
                continue
            if name.startswith("oriel_") or (path.endswith(".h") and name != "__attribute__"):
                homes[kind, name].add(path)
    for found in code.objects:
        for name in found.defines - {"main"} - DEFINED_ON_BOTH_SIDES:
            # The profiler wraps the public routines, and compilers add names of their own.
            if not PUBLIC_NAME.match(name) and re.fullmatch(r"[A-Za-z]\w*", name):
                homes["function", name].add(found.source)
    for (kind, name), paths in homes.items():
        if len({PLATFORM_VARIANT.sub("", path) for path in paths}) > 1:
            yield f"{kind} {name} is defined twice: {', '.join(sorted(paths))}"


def tools_and_runtime_mixed(code):
    """liboriel holds no tool, and a tool reaches the runtime's state only through its table."""
    in_runtime = {name for o in code.objects if o.library == CORE for name in o.defines}
    for found in code.objects:
        if found.library == CORE and ROW_OF.get(folder_of(found.source), 0) > ROW_OF["src/api"]:
            yield f"{found.source} is compiled into liboriel"
        if found.library not in TOOLS:
            continue
        linked = [o for o in code.objects if o.library in (found.library, TOOLS_COMMON)]
        for name in sorted(found.uses & in_runtime):
            if not PUBLIC_NAME.match(name) and not any(name in o.defines for o in linked):
                yield f"{found.source} uses {name}, and not the table of services"


def violations(code, recursions=RECURSIONS):
    edges = [*calls(code), *includes(code)]
    return [
        *(f"{path} is in no row" for path in code.texts if not folder_of(path)),
        *upward_edges(edges),
        *cycles(edges, recursions),
        *mpi_outside_the_backend(code),
        *names_defined_twice(code),
        *tools_and_runtime_mixed(code),
    ]
