"""The heap's size on hosts with little memory, with cgroups, and with an adapter that pins it.

The hosts are mocks. ctest/rdma/test_pinned_heap.py has a real kernel and real verbs.
"""

import re

import pytest

from harness import heap

pytestmark = pytest.mark.once

PROGRAMS = "ctest/errors/programs"
MIB = 1 << 20
V1_UNLIMITED = 9223372036854771712


class MockHost:
    def __init__(self, oriel, folder):
        self.oriel, self.proc, self.mount = oriel, folder / "proc", folder / "my cgroups"
        self.memory(256 << 10)
        self.cgroups(2, "/")

    def write(self, file, text):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{text}\n")

    def memory(self, total_mib, available_mib=None):
        available = (available_mib or total_mib) << 10
        text = f"MemTotal:  {total_mib << 10} kB\nMemFree:  1 kB\nMemAvailable:  {available} kB"
        self.write(self.proc / "meminfo", text)

    def cgroups(self, version, path, mounted="/"):
        """Puts the PEs into the cgroup `path`, in a hierarchy of which `mounted` is visible."""
        self.version = version
        point = str(self.mount).replace(" ", r"\040")
        mounts = [
            "24 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw",
            "30 24 0:26 / /absent/cpu rw shared:9 - cgroup cgroup rw,cpu,cpuacct",
            f"31 24 0:27 {mounted} {point} rw shared:10 - "
            + ("cgroup cgroup rw,hugetlb,memory" if version == 1 else "cgroup2 cgroup2 rw"),
        ]
        self.write(self.proc / "mountinfo", "\n".join(mounts))
        v1 = f"5:cpu,cpuacct:/other\n4:hugetlb,memory:{path}\n0::/other"
        self.write(self.proc / "cgroup", v1 if version == 1 else f"0::{path}")

    def limit(self, folder, mib, used_mib=0, cached_mib=0):
        if self.version == 1:
            limit, usage, files = "limit_in_bytes", "usage_in_bytes", "total_inactive_file"
        else:
            limit, usage, files = "max", "current", "inactive_file"
        unlimited = V1_UNLIMITED if self.version == 1 else "max"
        self.write(self.mount / folder / f"memory.{limit}", mib * MIB if mib else unlimited)
        self.write(self.mount / folder / f"memory.{usage}", (used_mib + cached_mib) * MIB)
        self.write(self.mount / folder / "memory.stat", f"anon 1\n{files} {cached_mib * MIB}")

    def run(self, *flags, pes=2, pins=None, ulimit_l=None, size=None, **env):
        program = self.oriel.compile(
            f"{PROGRAMS}/overdraw.c", self.oriel.root / PROGRAMS / "mock_host.c", "-ldl", *flags
        )
        env |= {"MOCK_PROC": self.proc, "MOCK_PINS": pins, "MOCK_ULIMIT_L": ulimit_l}
        env |= {"SHMEM_INFO": 1, "SHMEM_SYMMETRIC_SIZE": size}
        return self.oriel.run(program, pes=pes, path="mpi" if pins else "direct", env=env)


@pytest.fixture
def host(oriel, tmp_path):
    if oriel.platform != "linux":
        pytest.skip("only Linux tells of these limits")
    return MockHost(oriel, tmp_path)


def test_free_pages_keep_the_default_while_the_memory_could_hold_it(host):
    host.memory(1200, available_mib=100)
    result = host.run()
    assert (heap.size_mib(result), heap.info(result, "untouched heap pages")) == (512, "free")
    assert "free; raise SHMEM_SYMMETRIC_SIZE\n" in result.stderr


def test_the_default_fits_the_hosts_memory_and_a_full_heap_says_so(host):
    host.memory(1024)
    result = host.run(pes=3)
    assert 768 < 3 * heap.size_mib(result) < 1024
    assert "reduced to fit the host's memory; set SHMEM_SYMMETRIC_SIZE" in result.stderr


def test_a_sparse_heap_may_be_larger_than_the_memory(host):
    host.memory(512)
    assert heap.size_mib(host.run(size="600M")) == 600


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("limited", ["slurm/job:7/step/task", "slurm/job:7", ""])
@pytest.mark.sanitize
def test_the_default_fits_the_tightest_cgroup_above_the_pe(host, version, limited):
    host.cgroups(version, "/slurm/job:7/step/task")
    host.limit("slurm/job:7/step", None)
    host.limit("slurm", 900)
    host.limit("slurm/job:8", 64)
    host.limit(limited, 400)
    result = host.run()
    assert 300 < 2 * heap.size_mib(result) < 400
    assert re.search("reduced to fit the job's memory cgroup; set .*--mem", result.stderr)


def test_a_container_sees_only_its_own_part_of_the_hierarchy(host):
    host.cgroups(1, "/docker/abc/inner", mounted="/docker/abc")
    host.limit("inner", 400)
    assert 300 < 2 * heap.size_mib(host.run()) < 400
    host.write(host.mount / "memory.stat", f"hierarchical_memory_limit {200 * MIB}")
    assert 100 < 2 * heap.size_mib(host.run()) < 200


def test_the_throttle_of_version_2_counts(host):
    host.limit("", 4096)
    host.write(host.mount / "memory.high", 400 * MIB)
    assert 300 < 2 * heap.size_mib(host.run()) < 400


def test_a_cgroup_for_each_pe_is_not_divided_among_them(host):
    for pe, mib in enumerate([600, 400, 600]):
        host.write(host.proc / f"cgroup.{pe}", f"0::/task{pe}")
        host.limit(f"task{pe}", mib)
    assert 300 < heap.size_mib(host.run(pes=3)) < 400


def test_an_adapter_that_pins_nothing_changes_nothing(host):
    host.memory(2048)
    assert heap.size_mib(host.run(pins="never", ulimit_l=8)) == 512


@pytest.mark.parametrize(
    ("memory", "pes", "size"), [(256 << 10, 2, 512), (8192, 2, 256), (8192, 4, 128), (1024, 2, 64)]
)
def test_a_pinned_default_is_a_small_share_of_the_memory(host, memory, pes, size):
    host.memory(memory)
    result = host.run(pes=pes, pins="once")
    assert heap.size_mib(result) == pytest.approx(size, abs=0.5)
    assert heap.info(result, "untouched heap pages") == "pinned"
    cause = re.search("MPI pins the whole heap.*; set SHMEM_SYMMETRIC_SIZE", result.stderr)
    assert bool(cause) == (size < 512), result


@pytest.mark.parametrize("version", [1, 2])
def test_a_pinned_default_leaves_most_of_what_a_cgroup_has_left(host, version):
    host.cgroups(version, "/job")
    host.limit("job", 4096, used_mib=3896, cached_mib=190)
    assert 20 < 2 * heap.size_mib(host.run(pins="once")) < 100


@pytest.mark.parametrize(("pins", "windows"), [("once", 4), ("each", 1)])
@pytest.mark.sanitize
def test_the_default_heap_and_its_pool_fit_ulimit_l(host, pins, windows):
    result = host.run(pins=pins, ulimit_l=200, ORIEL_CTX_WINDOWS=4)
    assert 20 < heap.size_mib(result) < 50
    assert int(heap.info(result, "pooled windows")) == windows
    assert "reduced to fit ulimit -l; set SHMEM_SYMMETRIC_SIZE" in result.stderr
    assert ("ORIEL_CTX_WINDOWS is 4, but ulimit -l" in result.stderr) == (windows < 4)


@pytest.mark.parametrize("limit", ["ulimit -l", "the host's memory", "the job's memory cgroup"])
def test_a_size_that_cannot_be_pinned_is_refused_with_one_that_can(host, limit):
    if "host" in limit:
        host.memory(4096, available_mib=400)
    if "cgroup" in limit:
        host.limit("", 1000, used_mib=600)
    job = {"pins": "each", "ulimit_l": 200 if "ulimit" in limit else None}
    offered = heap.offered_mib(host.run(size="300M", **job), f"MPI pins the whole heap.*{limit}")
    assert 100 < offered < 200
    assert heap.size_mib(host.run(size=f"{offered}M", **job)) == offered


def test_globals_that_cannot_be_pinned_are_refused(host):
    result = host.run("-DGLOBAL_MIB=300", pins="once", ulimit_l=200)
    assert result.status == 1, result
    assert re.search("the global variables for RDMA, and ulimit -l leaves 200 MiB", result.stderr)
