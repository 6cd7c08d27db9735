"""Decides where gdb stops: at mistakes, in the user's code, and in the thread that is stepping.

Every CUDA thread runs on one thread of the process, so gdb cannot tell them apart by itself. gdb
calls `_Stepper.begin` before each command that steps, and `_Stepper.settle` when it has stopped.
"""

from __future__ import annotations

import contextlib
import re
import signal
from dataclasses import dataclass

import gdb

from primer.debugger import in_gdb_frames as frames

_STEPS = ("next", "step", "finish", "until", "advance")
_IN_STEPPING_THREAD = "$_in_stepping_thread()"


class _StopAtMistakes(gdb.Parameter):
    """When it is on, the program stops where the emulator first finds each error."""

    set_doc = "Set whether to stop at each mistake."
    show_doc = "Show whether to stop at each mistake."


class _Quiet(gdb.Breakpoint):
    def __init__(self, place: str) -> None:
        super().__init__(place, internal=True)
        self.silent = True


class _AtMistake(_Quiet):
    def stop(self) -> bool:
        if not gdb.parameter("stop-at-mistakes"):
            return False
        # The runtime has no debug information, so its argument has no name.
        is_arm = "aarch64" in gdb.newest_frame().architecture().name()
        text = gdb.parse_and_eval(f"(char *)${'x0' if is_arm else 'rdi'}").string(
            "utf-8", "replace"
        )
        if not _stepper.owns_running_thread():
            print(f"Meanwhile, in another thread:\n{text}", end="")
            return False
        _stepper.mistake = text
        return True


class _InSteppingThread(gdb.Function):
    """Whether the running CUDA thread is the one that `next` or `step` began in."""

    def invoke(self) -> bool:
        return _stepper.owns_running_thread()


@dataclass
class _Step:
    command: str
    frame: gdb.Frame
    line: int
    thread: str  # Empty in host code, and once the thread has ended.
    lines_of_kernel: list[int]  # As addresses.


class _Stepper:
    def __init__(self) -> None:
        self.mistake = ""
        self._step: _Step | None = None
        self._undo = contextlib.ExitStack()
        self._is_driving = False
        self._announced = ""

    def owns_running_thread(self) -> bool:
        step = self._step
        return (
            not (step and step.thread and frames.in_kernel())
            or step.thread == frames.running_thread()
        )

    def begin(self, command: str) -> None:
        if self._is_driving:
            return
        self.end()  # A step that gdb refused never stopped.
        if command not in _STEPS or not _is_alive():
            return
        if not (ours := list(frames.users_frames())):
            return
        thread = frames.running_thread() if frames.in_kernel() else ""
        lines = _lines_of(ours[-1]) if thread else []
        self._step = _Step(command, ours[0], ours[0].find_sal().line, thread, lines)
        if thread:
            self._hold_other_threads_back(ours[-1])
        if ours[0] != gdb.newest_frame() and command in ("next", "step"):  # As after a mistake.
            self._return_to(ours[0])

    def end(self) -> None:
        self._step = None
        self._undo.close()

    def settle(self) -> None:
        """Goes on until it is in the user's code. gdb shows no stop that this has left."""
        if self._is_driving:
            return
        step, moved = self._step, False
        while step and _is_alive() and not self.mistake and _stopped_by_gdb():
            frame = next(frames.users_frames(), None)
            if frame and frame == gdb.newest_frame():
                break
            moved = True
            if step.thread and not (frame and frames.in_kernel()):
                self._leave_thread(step)
            elif not frame:  # main has returned.
                self._drive("continue")
            else:
                self._return_to(frame)
                if step.command in ("next", "step") and _is_at(step) and not self.mistake:
                    self._drive(step.command)
        is_same_frame = step is not None and _is_alive() and gdb.newest_frame() == step.frame
        self.end()
        if _is_alive():
            is_same_thread = not self._announce_thread()
            if moved:
                self.show(True, only_line=is_same_frame and is_same_thread)

    def show(self, is_unseen: bool = False, only_line: bool = False) -> None:
        """Selects the user's frame, which gdb has not shown if it is not the newest."""
        if self._is_driving:
            return
        print(self.mistake, end="")
        self.mistake = ""
        frame = next(frames.users_frames(), None)
        if frame and (is_unseen or frame != gdb.newest_frame()):
            frame.select()
            heading, _, line = gdb.execute("frame", to_string=True).partition("\n")
            print(line if only_line else f"{frames.shortened(heading)}\n{line}", end="")
        if is_unseen:
            gdb.execute("display")

    def forget(self) -> None:
        self._announced = self.mistake = ""

    def _announce_thread(self) -> bool:
        thread = frames.running_thread() if frames.in_kernel() else ""
        is_new = thread != self._announced
        if is_new:
            print(f"[In {thread or 'host code'}]")
        self._announced = thread
        return is_new

    def _stop_at(self, place: str) -> gdb.Breakpoint:
        point = _Quiet(place)
        self._undo.callback(point.delete)
        return point

    def _hold_other_threads_back(self, kernel: gdb.Frame) -> None:
        """They run while this one waits at a barrier, and must pass the user's breakpoints."""
        for point in gdb.breakpoints():
            if point.visible and point.type == gdb.BP_BREAKPOINT:
                own = point.condition
                point.condition = (
                    f"{_IN_STEPPING_THREAD} && ({own})" if own else _IN_STEPPING_THREAD
                )
                self._undo.callback(_restore, point, own)
        self._stop_at(f"*{kernel.older().pc()}").condition = _IN_STEPPING_THREAD
        self._stop_at("*cuemuKernelEnded")  # A fault ends every thread.

    def _leave_thread(self, step: _Step) -> None:
        print(f"[The end of {step.thread}]")
        step.thread = ""
        self._undo.close()
        if frames.in_kernel():
            for place in (*step.lines_of_kernel, "cuemuKernelEnded"):
                self._stop_at(f"*{place}")
            self._drive("continue")
            self._undo.close()

    def _return_to(self, frame: gdb.Frame) -> None:
        frame.newer().select()
        self._drive("finish")

    def _drive(self, command: str) -> None:
        self._is_driving = True
        try:
            gdb.execute(f"with suppress-cli-notifications on -- {command}", to_string=True)
        finally:
            self._is_driving = False
        if not _is_alive():
            print("[The program has ended]")


def _is_alive() -> bool:
    return bool(gdb.selected_inferior().pid)


def _stopped_by_gdb() -> bool:
    """Rather than by Ctrl-C or abort()."""
    return int(gdb.parse_and_eval("$_siginfo.si_signo")) == signal.SIGTRAP


def _is_at(step: _Step) -> bool:
    if not _is_alive() or gdb.newest_frame() != step.frame:
        return False
    return bool(step.frame.find_sal().line == step.line)


def _lines_of(frame: gdb.Frame) -> list[int]:
    """The first is left out, since the parameters have no values there yet."""
    block = frame.block()
    while not block.function:
        block = block.superblock
    entries = block.function.symtab.linetable()
    return sorted({entry.pc for entry in entries if block.start < entry.pc < block.end})


def _restore(point: gdb.Breakpoint, condition: str | None) -> None:
    if point.is_valid():  # A temporary one may be gone.
        point.condition = condition


def _keep_to_users_code(point: gdb.Breakpoint) -> None:
    """`break add` also finds the function that launches add, and any add in a library."""
    if not (point.is_valid() and point.visible and point.type == gdb.BP_BREAKPOINT):
        return
    table = gdb.execute(f"info breakpoints {point.number}", to_string=True)
    places = re.findall(r"(?m)^(\d+\.\d+) +y +(0x\w+)", table)
    others = [number for number, pc in places if not frames.is_users_address(int(pc, 16))]
    if 0 < len(others) < len(places):
        gdb.execute(f"disable {' '.join(others)}")


class _Hook(gdb.Command):
    """Used by gdb's hooks, to keep stepping in the user's code."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        if argument == "stop":
            _stepper.settle()
        else:
            _stepper.begin(argument)


_stepper = _Stepper()


def install() -> None:
    _StopAtMistakes("stop-at-mistakes", gdb.COMMAND_RUNNING, gdb.PARAM_BOOLEAN).value = True
    _InSteppingThread("_in_stepping_thread")
    _Hook("cuemu-hook", gdb.COMMAND_OBSCURE)
    _AtMistake("*cuemuMistake")
    for command in (*_STEPS, "continue", "run", "start", "stop"):
        gdb.execute(f"define hook-{command}\ncuemu-hook {command}\nend")
    gdb.events.stop.connect(lambda event: _stepper.show())
    gdb.events.exited.connect(lambda event: _stepper.forget())
    gdb.events.breakpoint_created.connect(_keep_to_users_code)
    gdb.events.breakpoint_modified.connect(_keep_to_users_code)  # As libraries are loaded.
