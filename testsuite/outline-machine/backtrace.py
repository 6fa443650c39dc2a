"""For gdb: steps through run_forms, and unwinds to main from every instruction of every body.

Main's stack pointer and preserved registers must come out as they were. The function that was
running when the body was called must be in the backtrace, unless the body is its tail.
"""
import gdb

PRESERVED = {
    "i386": "rbx rbp r12 r13 r14 r15",
    "aarch64": " ".join(f"x{n}" for n in range(19, 30)),
    "arm": " ".join(f"r{n}" for n in range(4, 12)),
    "riscv": "fp " + " ".join(f"s{n}" for n in range(1, 12)),
}


def stack():
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def name_of(frame):
    place = frame.pc() - (frame.level() > 0)
    return gdb.execute(f"info symbol {place}", to_string=True).split()[0]


def state_of_main():
    for frame in stack():
        if name_of(frame) == "main":
            family = frame.architecture().name().split(":")[0]
            names = PRESERVED["arm" if family.startswith("arm") else family].split()
            return [int(frame.read_register(name)) for name in ["pc", "sp", *names]]
    return None


def main():
    gdb.execute("set suppress-cli-notifications on")
    expected = state_of_main()
    checked = wrong = 0
    function = depth = None
    while (name := name_of(gdb.newest_frame())) != "main":
        if name.startswith("peepx.outlined"):
            checked += 1
            names = [name_of(frame) for frame in stack()]
            # A tail stands where its function stood.
            holder = names[-depth] if len(names) >= depth else ""
            if state_of_main() != expected or not holder.startswith((function, "peepx.outlined")):
                wrong += 1
                print("wrong at", gdb.execute("x/i $pc", to_string=True), names)
        elif name not in ("mix", function):
            function, depth = name, len(list(stack()))
            # The other members of each family use the same bodies.
            if name == "leaf2":
                break
        gdb.execute("stepi", to_string=True)
    print(f"checked={checked} wrong={wrong}")


main()
