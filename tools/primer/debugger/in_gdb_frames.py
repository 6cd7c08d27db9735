"""Tells the user's code from the emulator's, and shows only the user's.

The names here are those that emulator/rewriter/kernels.c and kernel_frames.c put around a kernel.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator

_NOT_THE_USERS = re.compile(
    r"^/usr/(include|lib)/|/cuemu/include/|/include/c\+\+/|/lib/(gcc|clang)/|/sysdeps/"
    r"|/(cccl|include)/(thrust|cuda|nv)/|/(checker-\w+\.cu|harness\.h)$"
)
_BODY = "__global__::"


def _blocks_at(pc: int) -> Iterator[gdb.Block]:
    """From the innermost out to that of the function which is not inlined."""
    block = gdb.block_for_pc(pc)
    while block and not (block.is_static or block.is_global):
        yield block
        if block.function and _BODY in block.function.name:
            return
        block = block.superblock


def _only_launches(pc: int) -> bool:
    """Whether it lies in what surrounds a kernel's body, which has the same name and lines."""
    return any(
        (block.function and re.search(r"cuemu::runThread<|cuemuOwner::", block.function.name))
        or any(symbol.name.endswith("cuemuThisKernel") for symbol in block)
        for block in _blocks_at(pc)
    )


def _is_users_file(table: gdb.Symtab | None, pc: int) -> bool:
    if table is None or gdb.current_progspace().solib_name(pc):
        return False
    return not _NOT_THE_USERS.search(table.fullname())


def is_users_address(pc: int) -> bool:
    """An inlined function of the emulator's counts as the function that it lies in."""
    functions = [block.function for block in _blocks_at(pc) if block.function]
    return bool(functions) and _is_users_file(functions[-1].symtab, pc) and not _only_launches(pc)


def is_users(frame: gdb.Frame) -> bool:
    pc = frame.pc() - (frame != gdb.newest_frame())  # A caller's is just after the call.
    return _is_users_file(frame.find_sal().symtab, pc) and not _only_launches(pc)


def shortened(heading: str) -> str:
    """A frame's first line, with no address, and with a kernel under its plain name."""
    heading = re.sub(r"0x\w+ in ", "", heading, count=1)
    return re.sub(
        r"(?<=  )\S.*?(?= \((\w+(#\d+)?=|\)))", lambda name: _plain(name[0]), heading, count=1
    )


def _plain(name: str) -> str:
    """A template's is `scan<4>(int*)::{lambda()#1}::operator()()::__global__::scan(int*)`."""
    name = name.replace("(anonymous namespace)::", "")
    outer, is_body, inner = name.partition(_BODY)
    if is_body and "operator()" not in inner:  # That would be a lambda of the user's own.
        return (outer or inner).partition("(")[0]
    return name


def stack() -> Iterator[gdb.Frame]:
    frame = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def users_frames() -> Iterator[gdb.Frame]:
    return filter(is_users, stack())


def running_thread() -> str:
    """Such as "block (1,0,0), thread (6,0,0)". It means nothing in host code."""
    frame = gdb.newest_frame()
    block, thread = (
        ",".join(str(gdb.lookup_global_symbol(name).value(frame)[axis]) for axis in "xyz")
        for name in ("blockIdx", "threadIdx")
    )
    return f"block ({block}), thread ({thread})"


def in_kernel() -> bool:
    return any("cuemu::runThread<" in (frame.name() or "") for frame in stack())


def _users_locals(frame: gdb.Frame) -> Iterator[tuple[str, gdb.Value]]:
    block = frame.block()
    while block:
        for symbol in block:
            is_local = (symbol.is_variable or symbol.is_constant) and not symbol.is_argument
            if is_local and not re.match(r"(.*::)?(cuemu|__)", symbol.name):
                yield symbol.name, symbol.value(frame)
        block = None if block.function else block.superblock


class _InfoLocals(gdb.Command):
    """Print the local variables of the selected frame, __shared__ ones included."""

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            found = list(_users_locals(gdb.selected_frame()))
        except RuntimeError as error:
            raise gdb.GdbError(str(error)) from None
        for name, value in found:
            try:
                is_reference = value.type.code == gdb.TYPE_CODE_REF
                print(f"{name} = {value.referenced_value() if is_reference else value}")
            except gdb.error:
                print(f"{name} = <not set yet>")
        if not found:
            print("No locals.")


class _Named(FrameDecorator):
    def function(self) -> str:
        return _plain(self.inferior_frame().name() or "??")


class _UsersOnly:
    name, priority, enabled = "cuemu", 100, True

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        return (_Named(frame) for frame in frames if is_users(frame.inferior_frame()))


def install() -> None:
    _InfoLocals("info locals", gdb.COMMAND_STACK)
    gdb.frame_filters[_UsersOnly.name] = _UsersOnly()
