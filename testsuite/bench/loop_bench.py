"""What the benchmarks of the loop pass share."""

import os
import resource
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent


def debian_source(package: str) -> Path:
    return Path(subprocess.check_output([HERE.parent / "debian-source", package], text=True).strip())


def blas_environment() -> dict[str, str]:
    """One thread, on the best kernel: OpenBLAS takes processors that it does not know for old ones."""
    features = Path("/proc/cpuinfo").read_text().split()
    cores = [core for core, needs in (("SkylakeX", "avx512vl"), ("Haswell", "avx2")) if needs in features]
    others = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return {**others, "OPENBLAS_NUM_THREADS": "1", **({"OPENBLAS_CORETYPE": cores[0]} if cores else {})}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
