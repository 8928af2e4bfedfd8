"""Makes an installed Oriel fit to be a wheel: with the libraries that it loads, and with no links.

auditwheel cannot do this, because `pip install` from source never runs it.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

# Every glibc or musl system has these, and a second copy would be harmful.
SYSTEM_LIBRARY = re.compile(r"(ld-.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\.musl.*))\.so.*")
NOTICE = Path(__file__).with_name("BUNDLED.txt")


def output_of(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.check_output(command, text=True, env=env).strip()


def is_elf(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def private_name(soname: str) -> str:
    """A program may load the system's own version too, and the two must not be taken for one."""
    return soname.replace(".so", "-oriel.so", 1)


@dataclass
class Bundle:
    patchelf: Path
    folder: Path
    libraries: dict[str, Path]  # by soname

    def add(self, roots: list[Path]) -> None:
        """Adds the shared libraries among `roots`, and all that they load."""
        env = {**os.environ, "LD_LIBRARY_PATH": ":".join(str(root.parent) for root in roots)}
        for root in filter(is_elf, roots):
            self.libraries[output_of(self.patchelf, "--print-soname", root)] = root
            loaded = output_of("ldd", root, env=env)
            for soname, path in re.findall(r"(\S+) => (/.*) \(0x", loaded):
                if not SYSTEM_LIBRARY.fullmatch(soname):
                    self.libraries.setdefault(soname, Path(path))

    def copy(self) -> None:
        for soname, library in self.libraries.items():
            copy = self.folder / private_name(soname)
            shutil.copyfile(library, copy)
            output_of(self.patchelf, "--set-soname", copy.name, copy)

    def relink(self, file: Path, mpi_folders: list[str]) -> None:
        """Makes `file` load the copies, and takes the builder's folders out of its run path."""
        old = output_of(self.patchelf, "--print-rpath", file).split(":")
        new = [entry for entry in old if entry.startswith("$ORIGIN") or entry in mpi_folders]
        needed = set(output_of(self.patchelf, "--print-needed", file).split())
        for soname in sorted(needed & self.libraries.keys()):
            output_of(self.patchelf, "--replace-needed", soname, private_name(soname), file)
        if needed & self.libraries.keys():
            new.insert(0, f"$ORIGIN/{os.path.relpath(self.folder, file.parent)}")
        if new != list(filter(None, old)):
            output_of(self.patchelf, "--set-rpath", ":".join(new), file)


def copy_licenses(sonames: list[str], downloads: Path, folder: Path) -> None:
    """Debian names a library's package after its soname, and keeps its terms under that name."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(NOTICE, folder)
    for soname in sonames:
        stem = soname.partition(".so")[0].replace("_", "-")
        package = "zlib1g" if stem == "libz" else f"{stem}*[0-9]"
        pattern = f"usr/share/doc/{package}/copyright"
        for terms in [*downloads.glob(pattern), *Path("/").glob(pattern)][:1]:
            shutil.copy(terms, folder / f"{stem}.txt")
            for name in re.findall(r"/common-licenses/(\w[\w.-]*\w)", terms.read_text("utf-8")):
                for text in Path("/usr/share/common-licenses").glob(name):
                    shutil.copy(text, folder)


def replace_library_links(libdir: Path) -> None:
    """A wheel would hold a copy for each link, and a process could then load a library twice."""
    links = {link: link.resolve() for link in libdir.glob("*.so") if link.is_symlink()}
    for link, library in links.items():
        link.unlink()
        link.write_text(f"INPUT({library.name})\n" if is_elf(library) else library.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in ("--prefix", "--patchelf", "--licenses", "--downloads"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--mpi-folder", action="append", default=[])
    parser.add_argument("libraries", type=Path, nargs="*")
    arguments = parser.parse_args()

    libdir = arguments.prefix / "lib"
    replace_library_links(libdir)
    bundle = Bundle(arguments.patchelf, libdir / "oriel", {})
    bundle.add(arguments.libraries)
    bundle.copy()
    for file in arguments.prefix.rglob("*"):
        if file.is_file() and is_elf(file):
            bundle.relink(file, arguments.mpi_folder)
    if bundle.libraries:
        copy_licenses(list(bundle.libraries), arguments.downloads, arguments.licenses)


if __name__ == "__main__":
    main()
