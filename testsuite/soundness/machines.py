"""The processors that rules are tried on, and what each one's instructions look like."""

from dataclasses import dataclass, replace

BITS = {"QI": 8, "HI": 16, "SI": 32, "DI": 64}
EQUALITIES = ("eq", "ne")
SIGNED = (*EQUALITIES, "lt", "ge", "gt", "le")
RELATIONS = (*SIGNED, "ltu", "geu", "gtu", "leu")


@dataclass(frozen=True)
class Machine:
    name: str
    backend: str
    triple: str
    qemu: str
    word: str
    # The first holds a function's argument.
    registers: tuple[str, ...]
    flags_register: str = ""
    flags_modes: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    # Those that may start a pair, with the next one in REGISTERS.
    pairs: tuple[str, ...] = ()
    # Whether Debian has the C library for it, and so whole programs can run.
    is_hosted: bool = False

    @property
    def gcc(self) -> str:
        return f"{self.triple}-gcc"

    @property
    def calling_options(self) -> tuple[str, ...]:
        """They let a function overwrite all of REGISTERS."""
        return tuple(f"-fcall-used-{name}" for name in self.registers if name in ("bx", "r4", "r5"))

    @property
    def modes(self) -> tuple[str, ...]:
        """Those that it computes in."""
        return ("SI", "DI") if self.word == "DI" else ("SI",)

    @property
    def is_x86(self) -> bool:
        return self.backend == "i386"

    @property
    def steps_addresses(self) -> bool:
        return self.backend in ("arm", "aarch64") and not self.is_thumb1

    @property
    def is_thumb1(self) -> bool:
        return self.backend == "arm" and not self.flags_register


X86_64 = Machine("x86-64", "i386", "x86_64-linux-gnu", "qemu-x86_64", "DI", ("di", "ax", "dx", "cx", "si"),
                 "flags", ("CC", "CCZ", "CCGC", "CCGOC", "CCNO", "CCC"), is_hosted=True)
AARCH64 = Machine("aarch64", "aarch64", "aarch64-linux-gnu", "qemu-aarch64", "DI", ("x0", "x1", "x2", "x3", "x4"),
                  "cc", ("CC", "CC_NZ", "CC_Z", "CC_C"), is_hosted=True)
THUMB2 = Machine("thumb2", "arm", "arm-linux-gnueabihf", "qemu-arm", "SI", ("r0", "r2", "r3", "r4", "r5"),
                 "cc", ("CC", "CC_NZ", "CC_Z", "CC_C"), pairs=("r2", "r4"), is_hosted=True)
RV64 = Machine("rv64", "riscv", "riscv64-linux-gnu", "qemu-riscv64", "DI", ("a0", "a1", "a2", "a3", "a4"),
               options=("-mno-relax",), is_hosted=True)

MACHINES = (
    X86_64,
    replace(X86_64, name="i386", qemu="qemu-i386", word="SI", registers=("ax", "dx", "cx", "bx"),
            options=("-m32", "-mregparm=1"), is_hosted=False),
    AARCH64,
    replace(AARCH64, name="aarch64-be", qemu="qemu-aarch64_be", options=("-mbig-endian",), is_hosted=False),
    THUMB2,
    replace(THUMB2, name="thumb2-be", qemu="qemu-armeb", options=("-mbig-endian",), is_hosted=False),
    replace(THUMB2, name="thumb1", registers=("r0", "r1", "r2", "r3"), flags_register="", flags_modes=(),
            pairs=(), options=("-mthumb", "-march=armv6", "-mfloat-abi=soft"), is_hosted=False),
    RV64,
    replace(RV64, name="rv32", qemu="qemu-riscv32", word="SI", pairs=("a1", "a2", "a3"),
            options=("-march=rv32imac", "-mabi=ilp32", "-mno-relax"), is_hosted=False),
)
