"""Reads cases.toml, whose head describes it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomllib

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Route:
    """A way to do a case: one of cukit's, or a peer."""

    label: str
    keys: tuple[str, ...]  # of a case; the first that it has is the statement
    peer_on: str = ""  # "cpu" or "gpu", for a peer
    header: str | None = None  # None if the statement is Python
    libraries: tuple[str, ...] = ()
    gives_status: bool = True


ROUTES = [
    Route("C", ("c",), header=""),
    Route("LabVIEW", ("labview",), header=""),
    Route("Flat", ("flat",), header=""),
    Route("Python", ("python",)),
    Route("Command", ("command",)),
    Route("plain C", ("plain",), "cpu", "", gives_status=False),
    Route("OpenBLAS", ("openblas",), "cpu", "cblas.h", ("-lopenblas",), gives_status=False),
    Route("FFTW", ("fft",), "cpu", "fftw_peer.h", ("-lfftw3f",)),
    Route("g++", ("gcc",), "cpu"),
    Route("NumPy", ("numpy", "array"), "cpu"),
    Route("runtime API", ("runtime",), "gpu", "runtime_peer.h", (str(HERE.parent / "peer.cu"),)),
    Route("cuBLAS", ("cublas",), "gpu", "cublas_peer.h", ("-lcublas",)),
    Route("cuFFT", ("fft",), "gpu", "cufft_peer.h", ("-lcufft", "-lcublas")),
    Route("nvcc", ("nvcc",), "gpu"),
    Route("CuPy", ("cupy", "array"), "gpu"),
]


@dataclass(frozen=True)
class Case:
    group: str
    name: str
    statements: dict[str, str]

    def statement(self, route: Route) -> str | None:
        return next((self.statements[key] for key in route.keys if key in self.statements), None)


@dataclass(frozen=True)
class Group:
    name: str
    sizes: dict[str, dict[str, int | str]]
    arrays: dict[str, str]
    objects: dict[str, str]
    cases: list[Case]

    def chosen(self, pattern: str, size: str) -> list[Case]:
        return [
            case
            for case in self.cases
            if size in self.sizes and re.search(pattern, f"{self.name}: {case.name}: {size}")
        ]

    def names_in(self, statement: str) -> list[str]:
        """Those of its sizes, arrays and objects that a statement uses."""
        known = {"device", *self.objects, *next(iter(self.sizes.values()))}
        known |= {prefix + name for name in self.arrays for prefix in ("", "host_", "peer_", "lv_")}
        return sorted(known & set(re.findall(r"\w+", statement)))


def _group(name: str, given: dict[str, Any]) -> Group:
    sizes, arrays, objects = given.pop("sizes", {"": {}}), given.pop("arrays", {}), given.pop("objects", {})
    cases = [Case(name, case, statements) for case, statements in given.items()]
    keys = {key for route in ROUTES for key in route.keys}
    for case in cases:
        if unknown := case.statements.keys() - keys:
            raise ValueError(f"{name}.{case.name} has no route for {unknown}")
    return Group(name, sizes, arrays, objects, cases)


_read = tomllib.loads((HERE / "cases.toml").read_text())
GROUPS = [_group(name, given) for name, given in _read.items() if name != "texts"]


def texts(work: Path, device: str) -> dict[str, str]:
    paths = {"KERNELS": HERE.parent / "kernels.cu", "PROGRAM": HERE / "program.cu"}
    paths |= {"EXTENSION": work / "libsupport.so"}
    return dict(_read["texts"], DEVICE=device) | {name: str(path) for name, path in paths.items()}
