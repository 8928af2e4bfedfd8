"""Every routine of OpenSHMEM 1.6, with the one untyped call that it stands for."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import types
from .model import Family, Function

ACTIVE_SET = "int PE_start, int logPE_stride, int PE_size"
MEMBERS = "oriel_active_set(ORIEL_SITE, PE_start, logPE_stride, PE_size, pSync)"
BUFFERS = "{T} *dest, const {T} *source"
STRIDES = "ptrdiff_t dst, ptrdiff_t sst"

# These are inlined, and look up their caller only if they leave the fast path.
INLINED = (
    "put_value",
    "get_value",
    "transfer",
    "put_signal",
    "atomic_fetch_nbi",
    "atomic_post",
    "fence",
    "quiet",
)


def call(returns: str, function: str, arguments: str = "") -> str:
    site = "ORIEL_ROUTINE" if function in INLINED else "ORIEL_SITE"
    statement = f"oriel_{function}({', '.join(filter(None, [site, arguments]))});"
    return statement if returns == "void" else f"return {statement}"


def plain(stem: str, returns: str, parameters: str, function: str, arguments: str = "") -> Family:
    return Family(stem, returns, parameters, call(returns, function, arguments))


def forwarded(stem: str, returns: str, parameters: str = "", function: str = "") -> Family:
    """A routine whose untyped function takes the same arguments."""
    names = ", ".join(p.split()[-1].lstrip("*") for p in parameters.split(",") if p)
    return plain(stem, returns, parameters, function or stem, names)


def unprefixed(stem: str, family: Family) -> Family:
    return replace(family, stem=stem, prefix="")


def with_context(family: Family) -> Family:
    return replace(family, context=True)


def sized(pattern: str, *, mem: bool) -> tuple[tuple[str, int], ...]:
    sizes = tuple((pattern.format(bits), bits // 8) for bits in (8, 16, 32, 64, 128))
    return (*sizes, (pattern.format("mem"), 1)) if mem else sizes


def setup() -> Iterator[Family]:
    my_pe, n_pes = forwarded("my_pe", "int"), forwarded("n_pes", "int")
    yield forwarded("init", "void")
    yield forwarded("init_thread", "int", "int requested, int *provided")
    yield forwarded("query_thread", "void", "int *provided")
    yield forwarded("query_initialized", "void", "int *initialized")
    yield forwarded("finalize", "void")
    yield forwarded("global_exit", "void", "int status")
    yield from (my_pe, n_pes)
    yield forwarded("pe_accessible", "int", "int pe")
    yield forwarded("addr_accessible", "int", "const void *addr, int pe")
    yield plain(
        "ptr", "void *", "const void *dest, int pe", "team_ptr", "SHMEM_TEAM_WORLD, dest, pe"
    )
    yield forwarded("team_ptr", "void *", "shmem_team_t team, const void *dest, int pe")
    yield forwarded("info_get_version", "void", "int *major, int *minor")
    yield forwarded("info_get_name", "void", "char *name")
    yield Family("pcontrol", "void", "int level, ...", "oriel_pcontrol(level);")
    yield unprefixed("start_pes", forwarded("start_pes", "void", "int npes"))
    yield from (unprefixed("_my_pe", my_pe), unprefixed("_num_pes", n_pes))


def memory() -> Iterator[Family]:
    for old, family in (
        ("shmalloc", plain("malloc", "void *", "size_t size", "malloc", "size, 0")),
        ("shfree", forwarded("free", "void", "void *ptr")),
        ("shrealloc", forwarded("realloc", "void *", "void *ptr, size_t size")),
        ("shmemalign", forwarded("align", "void *", "size_t alignment, size_t size")),
    ):
        yield from (family, unprefixed(old, family))
    yield forwarded("calloc", "void *", "size_t count, size_t size")
    yield forwarded("malloc_with_hints", "void *", "size_t size, long hints", "malloc")


def teams() -> Iterator[Family]:
    team, config = "shmem_team_t team", "const shmem_team_config_t *"
    yield forwarded("team_my_pe", "int", team)
    yield forwarded("team_n_pes", "int", team)
    yield forwarded(
        "team_get_config", "int", f"{team}, long config_mask, shmem_team_config_t *config"
    )
    yield forwarded(
        "team_translate_pe", "int", "shmem_team_t src_team, int src_pe, shmem_team_t dest_team"
    )
    yield forwarded(
        "team_split_strided",
        "int",
        "shmem_team_t parent_team, int start, int stride, int size, "
        f"{config}config, long config_mask, shmem_team_t *new_team",
    )
    axes = ", ".join(
        f"{config}{a}axis_config, long {a}axis_mask, shmem_team_t *{a}axis_team" for a in "xy"
    )
    yield forwarded("team_split_2d", "int", f"shmem_team_t parent_team, int xrange, {axes}")
    yield forwarded("team_destroy", "void", team)


def contexts() -> Iterator[Family]:
    ctx, creation = "shmem_ctx_t ctx", "long options, shmem_ctx_t *ctx"
    yield plain("ctx_create", "int", creation, "team_create_ctx", "SHMEM_TEAM_WORLD, options, ctx")
    yield forwarded("team_create_ctx", "int", f"shmem_team_t team, {creation}")
    yield forwarded("ctx_destroy", "void", ctx)
    yield forwarded("ctx_get_team", "int", f"{ctx}, shmem_team_t *team")
    yield forwarded(
        "ctx_session_start",
        "void",
        f"{ctx}, long options, const shmem_ctx_session_config_t *config, long config_mask",
    )
    yield forwarded("ctx_session_stop", "void", ctx)


def rma() -> Iterator[Family]:
    body = call("void", "put_value", "{ctx}, dest, &value, {size}, pe")
    yield Family("p", "void", "{T} *dest, {T} value, int pe", body, types.RMA, context=True)
    body = call("void", "get_value", "{ctx}, &value, source, {size}, pe")
    body = f"{{T}} value; {body} return value;"
    yield Family("g", "{T}", "const {T} *source, int pe", body, types.RMA, context=True)
    for verb in ("put", "get"):
        start = f"ORIEL_{verb.upper()}, {{ctx}}, dest, source"
        for suffix, mode in (("", "ORIEL_BLOCKING"), ("_nbi", "ORIEL_NONBLOCKING")):
            yield Family(
                verb + suffix,
                "void",
                f"{BUFFERS}, size_t nelems, int pe",
                call("void", "transfer", f"{start}, nelems, {{size}}, pe, {mode}"),
                types.RMA,
                sized(verb + "{}" + suffix, mem=True),
                context=True,
            )
        for stem, counts, shape in (
            (f"i{verb}", "size_t nelems", "1, nelems"),
            (f"ib{verb}", "size_t bsize, size_t nblocks", "bsize, nblocks"),
        ):
            yield Family(
                stem,
                "void",
                f"{BUFFERS}, {STRIDES}, {counts}, int pe",
                call("void", "transfer_strided", f"{start}, dst, sst, {shape}, {{size}}, pe"),
                types.RMA,
                sized(stem + "{}", mem=False),
                context=True,
            )


def atomic(stem: str, op: str, operands: str, how: str, over: tuple[types.Type, ...]) -> Family:
    """`how` is "fetch", "nbi" or "post": what becomes of the word's old value."""
    word = "source" if op == "FETCH" else "dest"
    parameters = ["{T} *fetch"] if how == "nbi" else []
    parameters += ["const {T} *source" if op == "FETCH" else "{T} *dest"]
    parameters += [f"{{T}} {name}" for name in operands.split()] + ["int pe"]
    value = "{bits}(value)" if "value" in operands else "1" if op == "ADD" else "0"
    cond = "{bits}(cond)" if "cond" in operands else "0"
    code = "{ADD}" if op == "ADD" else op
    arguments = f"{{ctx}}, ORIEL_AMO_{code}, {{type}}, {word}, {value}, {cond}, pe"
    body = {
        "fetch": f"return {{typed}}(oriel_atomic_fetch(ORIEL_ROUTINE, {arguments}));",
        "nbi": call("void", "atomic_fetch_nbi", f"{arguments}, fetch"),
        "post": call("void", "atomic_post", arguments),
    }[how]
    returns = "{T}" if how == "fetch" else "void"
    extra = types.REALS if re.fullmatch("atomic_.*add.*", stem) else ()
    return Family(stem, returns, ", ".join(parameters), body, over, extra_types=extra)


def atomics() -> Iterator[Family]:
    standard, extended, bitwise = types.STANDARD_AMO, types.EXTENDED_AMO, types.BITWISE_AMO
    for fetching, posting, op, operands, over, old_fetching, old_posting in (
        ("fetch", "", "FETCH", "", extended, "fetch", ""),
        ("swap", "set", "SWAP", "value", extended, "swap", "set"),
        ("compare_swap", "", "COMPARE_SWAP", "cond value", standard, "cswap", ""),
        ("fetch_inc", "inc", "ADD", "", standard, "finc", "inc"),
        ("fetch_add", "add", "ADD", "value", standard, "fadd", "add"),
        ("fetch_and", "and", "AND", "value", bitwise, "", ""),
        ("fetch_or", "or", "OR", "value", bitwise, "", ""),
        ("fetch_xor", "xor", "XOR", "value", bitwise, "", ""),
    ):
        old_types = types.OLD_EXTENDED_AMO if over is extended else types.OLD_AMO
        yield with_context(atomic(f"atomic_{fetching}", op, operands, "fetch", over))
        yield with_context(atomic(f"atomic_{fetching}_nbi", op, operands, "nbi", over))
        if posting:
            yield with_context(atomic(f"atomic_{posting}", op, operands, "post", over))
        if old_fetching:
            yield atomic(old_fetching, op, operands, "fetch", old_types)
        if old_posting:
            yield atomic(old_posting, op, operands, "post", old_types)


def signals() -> Iterator[Family]:
    signal = "uint64_t *sig_addr, uint64_t signal"
    arguments = "{ctx}, dest, source, nelems, {size}, sig_addr, signal, sig_op, pe"
    for suffix, mode in (("", "ORIEL_BLOCKING"), ("_nbi", "ORIEL_NONBLOCKING")):
        yield Family(
            "put_signal" + suffix,
            "void",
            f"{BUFFERS}, size_t nelems, {signal}, int sig_op, int pe",
            call("void", "put_signal", f"{arguments}, {mode}"),
            types.RMA,
            sized("put{}_signal" + suffix, mem=True),
            context=True,
        )
    for stem, op in (("signal_add", "ADD"), ("signal_set", "SWAP")):
        arguments = f"{{ctx}}, ORIEL_AMO_{op}, ORIEL_SIGNAL_TYPE, sig_addr, signal, 0, pe"
        yield with_context(plain(stem, "void", f"{signal}, int pe", "atomic_post", arguments))
    yield forwarded("signal_fetch", "uint64_t", "const uint64_t *sig_addr")
    yield forwarded(
        "signal_wait_until", "uint64_t", "uint64_t *sig_addr, int cmp, uint64_t cmp_value"
    )


def waits() -> Iterator[Family]:
    one = "{T} *ivar, int cmp, {T} cmp_value"
    body = call("void", "wait_one", "{type}, ivar, cmp, (uint64_t)cmp_value")
    yield Family("wait_until", "void", one, body, types.SINGLE_WAIT)
    body = call("int", "test_one", "{type}, ivar, cmp, (uint64_t)cmp_value")
    yield Family("test", "int", one, body, types.SINGLE_WAIT)
    for verb, mode in (("wait_until", "ORIEL_BLOCKING"), ("test", "ORIEL_NONBLOCKING")):
        for quantifier in ("all", "any", "some"):
            returns = "size_t" if quantifier != "all" else "int" if verb == "test" else "void"
            lead = {"size_t": "return ", "int": "return (int)", "void": ""}[returns]
            indices = "indices" if quantifier == "some" else "NULL"
            for suffix, parameter, values in (
                ("", "{T} cmp_value", "(uint64_t)cmp_value, NULL, false"),
                ("_vector", "const {T} *cmp_values", "0, cmp_values, true"),
            ):
                parameters = "{T} *ivars, size_t nelems, "
                parameters += "size_t *indices, " if quantifier == "some" else ""
                parameters += f"const int *status, int cmp, {parameter}"
                arguments = f"{mode}, ORIEL_{quantifier.upper()}, {{type}}, ivars, nelems, "
                arguments += f"{indices}, status, cmp, {values}"
                body = lead + call("void", "wait_many", arguments)
                yield Family(
                    f"{verb}_{quantifier}{suffix}",
                    returns,
                    parameters,
                    body,
                    types.STANDARD_AMO,
                    extra_types=types.SHORTS,
                )
    body = call("void", "wait_one", "{type}, ivar, SHMEM_CMP_NE, (uint64_t)cmp_value")
    yield Family("wait", "void", "{T} *ivar, {T} cmp_value", body, types.OLD_INTEGER, generic=False)
    long = types.TYPES["long"].code
    for stem, cmp, value in (("wait", "", "SHMEM_CMP_NE"), ("wait_until", "int cmp, ", "cmp")):
        arguments = f"{long}, ivar, {value}, (uint64_t)cmp_value"
        yield plain(stem, "void", f"long *ivar, {cmp}long cmp_value", "wait_one", arguments)


def ordering() -> Iterator[Family]:
    yield with_context(plain("fence", "void", "", "fence", "{ctx}"))
    yield with_context(plain("quiet", "void", "", "quiet", "{ctx}"))
    pes = "const int *target_pes, size_t npes"
    yield with_context(plain("pe_quiet", "void", pes, "pe_quiet", "{ctx}, target_pes, npes"))
    for verb, returns in (("set", "void"), ("test", "int"), ("clear", "void")):
        yield plain(
            f"{verb}_lock", returns, "long *lock", "lock", f"ORIEL_LOCK_{verb.upper()}, lock"
        )


def collectives() -> Iterator[Family]:
    team, members = "shmem_team_t team", "oriel_team_members(ORIEL_SITE, team)"
    world = "oriel_team_members(ORIEL_SITE, SHMEM_TEAM_WORLD)"
    yield plain("barrier_all", "void", "", "synchronize", f"ORIEL_BARRIER, {world}")
    yield plain("sync_all", "void", "", "synchronize", f"ORIEL_SYNC, {world}")
    yield plain("team_sync", "int", team, "synchronize", f"ORIEL_SYNC, {members}")
    for stem in ("barrier", "sync"):
        yield plain(
            stem,
            "void",
            f"{ACTIVE_SET}, long *pSync",
            "synchronize",
            f"ORIEL_{stem.upper()}, {MEMBERS}",
        )
    for stem, parameters, function, tail in (
        ("broadcast", "size_t nelems, int PE_root", "broadcast", "PE_root"),
        ("collect", "size_t nelems", "collect", "ORIEL_COLLECT"),
        ("fcollect", "size_t nelems", "collect", "ORIEL_FCOLLECT"),
        ("alltoall", "size_t nelems", "alltoall", "1, 1"),
        ("alltoalls", f"{STRIDES}, size_t nelems", "alltoall", "dst, sst"),
    ):
        arguments = f"dest, source, nelems, {{size}}, {tail}"
        body = call("int", function, f"{members}, {arguments}")
        yield Family(
            stem, "int", f"{team}, {BUFFERS}, {parameters}", body, types.RMA, ((f"{stem}mem", 1),)
        )
        yield Family(
            stem,
            "void",
            f"{BUFFERS}, {parameters}, {ACTIVE_SET}, long *pSync",
            call("void", function, f"{MEMBERS}, {arguments}"),
            sizes=((f"{stem}32", 4), (f"{stem}64", 8)),
        )


def reductions() -> Iterator[Family]:
    def on_team(stem: str, count: str, op: str, over: tuple[types.Type, ...]) -> Family:
        arguments = f"oriel_team_members(ORIEL_SITE, team), {op}, {{type}}, dest, source, {count}"
        parameters = f"shmem_team_t team, {BUFFERS}, size_t {count}"
        return Family(stem, "int", parameters, call("int", "reduce", arguments), over)

    for names, over, old_types in (
        ("and or xor", types.BITWISE_REDUCE, types.OLD_INTEGER),
        ("max min", types.RMA, types.OLD_ORDERED),
        ("sum prod", types.ARITHMETIC, types.OLD_ARITHMETIC),
    ):
        for name in names.split():
            op = f"ORIEL_OP_{name.upper()}"
            yield on_team(f"{name}_reduce", "nreduce", f"ORIEL_REDUCE, {op}", over)
            yield Family(
                f"{name}_to_all",
                "void",
                f"{BUFFERS}, int nreduce, {ACTIVE_SET}, {{T}} *pWrk, long *pSync",
                call(
                    "void",
                    "reduce_to_all",
                    f"{MEMBERS}, {op}, {{type}}, dest, source, nreduce, pWrk",
                ),
                old_types,
                generic=False,
            )
    for scan in ("inscan", "exscan"):
        yield on_team(
            f"sum_{scan}", "nelems", f"ORIEL_{scan.upper()}, ORIEL_OP_SUM", types.ARITHMETIC
        )


GROUPS: dict[str, tuple[Family, ...]] = {
    group.__name__: tuple(group())
    for group in (
        setup,
        memory,
        teams,
        contexts,
        rma,
        atomics,
        signals,
        waits,
        ordering,
        collectives,
        reductions,
    )
}


def families() -> Iterator[Family]:
    for group in GROUPS.values():
        yield from group


def functions() -> Iterator[Function]:
    for family in families():
        yield from family.functions()
