"""Builds the Cython kernels: the vectorised ones once for each instruction set."""

import os
import platform
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

KERNELS = Path("solver/engines/kernels")
SCALAR = ["cpu", "dealer", "player"]
VECTORISED = ["search", "sweep", "expectimax"]

# Keep these flags in step with the run-time checks in cpu.pyx.
AVX2 = ["-mavx2", "-mbmi", "-mbmi2", "-mfma", "-mpopcnt"]
INSTRUCTION_SETS: dict[str, list[str]] = {"portable": []}
if platform.machine().lower() in ("x86_64", "amd64"):
    INSTRUCTION_SETS |= {"avx2": AVX2, "avx512": [*AVX2, "-mavx512f", "-mavx512vl"]}

SANITIZE = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-wrapv", "-g", "-O1"]
CHECKS = SANITIZE if os.environ.get("CADDIE_SANITIZE") else []


def extension(name: str, source: Path, flags: list[str]) -> Extension:
    return Extension(
        f"caddie.solver.engines.kernels.{name}",
        [str(source)],
        include_dirs=[str(KERNELS)],
        depends=[str(header) for header in KERNELS.glob("*.h")],
        # Inlining lets a constant argument, such as a direction, specialise a whole loop.
        define_macros=[("CYTHON_INLINE", "inline __attribute__((always_inline))")],
        extra_compile_args=["-O3", "-g0", "-fno-wrapv", "-Wno-psabi", *flags, *CHECKS],
        extra_link_args=CHECKS,
    )


def variant(kernel: str, instruction_set: str) -> Extension:
    """Cython names a module after its file, so each variant gets a one-line file."""
    source = Path("build/variants", f"{kernel}_{instruction_set}.pyx")
    if not source.exists():
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(f'include "{kernel}.pyx"\n')
    return extension(source.stem, source, INSTRUCTION_SETS[instruction_set])


setup(
    ext_modules=cythonize(
        [extension(name, KERNELS / f"{name}.pyx", []) for name in SCALAR]
        + [variant(kernel, name) for kernel in VECTORISED for name in INSTRUCTION_SETS],
        build_dir="build/cython",
        include_path=[str(KERNELS)],
        compiler_directives={"language_level": 3, "cdivision": True},
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
