"""`catch uncaught`, which stops at an uncaught error while its frames are still there.

An error that some handler might take returns from function to function, so by the time that the
runtime gives up, its frames are gone. A hidden breakpoint therefore looks at each error as it is
raised, and stops at once if no frame on the stack is at a line with a handler.
"""

from __future__ import annotations

from typing import Iterator

import gdb

from . import values
from .printers import Node, printable, to_gdb
from .program import Program, current_program, frames_from, read_number
from .values import Tag, Value

# Of CallStack in runtime/memory/cells.h, from the start of its ErrorBox.
FRAME_COUNT = 56
IS_RAISED_AGAIN = 76
FRAMES = 80
FRAME_SIZE = 8
INNERMOST_FRAMES = 32

FIRST_ARGUMENTS = {"i386": "rdi", "aarch64": "x0", "riscv": "a0", "sparc": "o0"}
CALLERS_OF_MAIN = ("run_main", "mir14_start")
GLUE_PREFIXES = ("mir.", "mir14.")


def pending_error() -> int:
    """At the entry of a function whose first argument is the Runtime. Gives 0 in a worker, whose
    error may yet be caught where it is joined."""
    frame = gdb.newest_frame()
    register = FIRST_ARGUMENTS[frame.architecture().name().split(":")[0]]
    runtime = int(frame.read_register(register))
    return read_number(runtime) if runtime == current_program().runtime() else 0


def is_just_raised(error: int) -> bool:
    return read_number(error + FRAME_COUNT) == 0 or read_number(error + IS_RAISED_AGAIN, 1) != 0


def is_certain_to_escape(program: Program) -> bool:
    for frame in frames_from(gdb.newest_frame().older()):
        name = frame.name() or ""
        lines = program.handled_lines.get(name)
        if lines is None and not name.startswith(GLUE_PREFIXES):
            # Any other C code, such as a plugin or the start of a fiber, may take the error.
            return name in CALLERS_OF_MAIN
        if lines and frame.find_sal().line in (*lines, 0):
            return False
    return False


def passed_calls(program: Program, error: int) -> Iterator[str]:
    count = read_number(error + FRAME_COUNT)
    for depth in range(min(count, INNERMOST_FRAMES)):
        yield "  in " + program.place_of(read_number(error + FRAMES + depth * FRAME_SIZE, 4))
    if count > INNERMOST_FRAMES:
        yield "  and more"


def describe(program: Program, error: int) -> str:
    kind, message, value = (values.read_value(error + offset)
                            for offset in values.ERROR_FIELDS.values())
    # The runtime makes the message of a raised value only when it is asked for.
    if message.tag == Tag.NULL:
        text = str(to_gdb(Node(program, value)))
    else:
        text = values.string_bytes(message).decode(errors="replace")
    heading = f"Uncaught {values.string_bytes(kind).decode(errors='replace')}: {text}"
    return "\n".join([heading, *passed_calls(program, error)])


class Catchpoint(gdb.Breakpoint):
    """The breakpoint that the user sees, which is where the runtime gives up."""

    def __init__(self) -> None:
        super().__init__("*mir14_exit_uncaught")
        self.silent = True
        self.reported = 0  # The error that has already stopped the program.
        self.lookout = Lookout(self)

    def stop(self) -> bool:
        return pending_error() not in (0, self.reported)

    def on_stop(self, event: object) -> None:
        if not {self, self.lookout} & set(getattr(event, "breakpoints", ())):
            return
        program = current_program()
        self.reported = pending_error()
        gdb.set_convenience_variable("error", to_gdb(Node(program, Value(Tag.BOX, self.reported))))
        print(printable(describe(program, self.reported)))
        for frame in frames_from(gdb.newest_frame()):
            if frame.name() in program.handled_lines:
                frame.select()
                break
        gdb.execute("frame")

    def on_exit(self, _event: object) -> None:
        self.reported = 0

    def on_delete(self, deleted: gdb.Breakpoint) -> None:
        if deleted is self:
            gdb.events.stop.disconnect(self.on_stop)
            gdb.events.exited.disconnect(self.on_exit)
            gdb.post_event(self.lookout.delete)


class Lookout(gdb.Breakpoint):
    def __init__(self, catchpoint: Catchpoint) -> None:
        super().__init__("*mir14_error_trace", internal=True)
        self.silent = True
        self.catchpoint = catchpoint

    def stop(self) -> bool:
        if not self.catchpoint.is_valid() or not self.catchpoint.enabled:
            return False
        error = pending_error()
        return error != 0 and is_just_raised(error) and is_certain_to_escape(current_program())


class CatchUncaught(gdb.Command):
    """Stop at a Mir14 error that nothing catches. It is then in $error."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument:
            raise gdb.GdbError("catch uncaught takes no argument.")
        self.dont_repeat()
        current_program()  # Fails unless there is one.
        catchpoint = Catchpoint()
        gdb.events.stop.connect(catchpoint.on_stop)
        gdb.events.exited.connect(catchpoint.on_exit)
        gdb.events.breakpoint_deleted.connect(catchpoint.on_delete)


def register() -> None:
    CatchUncaught("catch uncaught", gdb.COMMAND_BREAKPOINTS)
