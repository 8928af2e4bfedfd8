from pathlib import Path

from spack.package import depends_on, filter_compiler_wrappers, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage


class Oriel(CMakePackage):  # type: ignore[misc]
    """OpenSHMEM 1.6 on any MPI-3 library."""

    git = Path(__file__).resolve().parents[6].as_uri()  # the clone that holds this file

    version("main", branch="main")

    variant("tasks", default=True, description="Build the task library")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.21:", type="build")
    depends_on("mpi@3:", type=("build", "link", "run"))
    depends_on("boost+context", when="+tasks")
    depends_on("elfutils@0.171:", when="platform=linux")
    depends_on("capstone@4:", when="platform=linux target=x86_64:")

    # The commands name the compilers that built Oriel, and Spack's wrappers work only in a build.
    filter_compiler_wrappers("oshcc", "oshc++", "oshcxx", "oshCC", relative_root="bin")

    def cmake_args(self) -> list[str]:
        return [
            self.define("MPI_C_COMPILER", self.spec["mpi"].mpicc),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_Boost", self.spec.satisfies("~tasks")),
            self.define("ORIEL_FORTRAN_COMPILER", False),
            self.define("ORIEL_EXAMPLES", False),
            self.define("BUILD_TESTING", False),
        ]
