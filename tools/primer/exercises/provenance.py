"""Decides where a right answer's work was done, from what its kernels did.

That data went to the host proves nothing: it may be a copy left over from debugging. So an answer
whose host could have done the work runs again under witness.h, and what counts is whether the
kernels made anything, and on which side the results first appeared.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from primer.exercises import compare, source
from primer.exercises.bundle import Bundle
from primer.exercises.execution import Program, Run
from primer.exercises.judge import Attempt, own_counters
from primer.exercises.model import Exercise
from primer.exercises.result import Mistake

BULK_BYTES = 64  # Anything smaller is a flag, a count or a sum.
WINDOW, WINDOWS = 32, 32  # The pieces of a result that are looked for.
SMALL_CASE = 1 << 20  # Bytes of data, up to which a case is cheap to run again.
LITTLE_TRAFFIC = 32 << 20
MANY_ELEMENTS = 500
WARP, FEW_LANES = 32, 4

HOST_COMPUTED = "host-computed"
_MUST = "The result has to come from a kernel."
_WITHOUT_KERNELS = Mistake(
    HOST_COMPUTED,
    f"The output is still right with every kernel switched off, so the host computed it.\n{_MUST}",
)
_ONLY_MOVED = Mistake(
    HOST_COMPUTED, f"The kernels only move data, and the host computes the output.\n{_MUST}"
)
_SHARED_WORK = Mistake(
    "host-assisted",
    "The host sees the data, and seems to do part of the work that the kernels should do.",
)
_NOT_FOLLOWED = Mistake(
    "host-assisted", "The host sees the data, and the checker cannot tell where the work was done."
)
_ONE_THREAD = Mistake(
    "one-thread", "One thread of a warp does the work, while the others are idle or repeat it."
)
_HOST_REACHES = re.compile(r"Managed|__managed__|MallocHost|HostAlloc|HostRegister")


def examine(
    exercise: Exercise,
    answer: Bundle,
    program: Program,
    witnessed: Callable[[], Program],
    attempts: Sequence[Attempt],
) -> list[Mistake]:
    """Judged once for the whole answer, since a tiny case can be right by accident.

    A finding of the kind HOST_COMPUTED is certain. Any other is a doubt, for a person to settle.
    """
    right = [a for a in attempts if a.values_right and a.problem.case.run == "checked"]
    right.sort(key=lambda a: (a.size <= SMALL_CASE, a.problem.work, a.size), reverse=True)
    if not right:
        return []
    chosen = right[0]
    skipping = {"CUEMU_SKIP_KERNELS": "1", "CUEMU_CHECKS": "0"}
    if _mostly_right(exercise, chosen, program.run(chosen.problem, skipping)):
        return [_WITHOUT_KERNELS]
    found = [_ONE_THREAD] if _is_serial(exercise, program, right) else []
    if chosen.problem.work and _host_could(exercise, answer, chosen):
        found += filter(None, [_witness(exercise, witnessed(), chosen)])
    return found


def _mostly_right(exercise: Exercise, attempt: Attempt, run: Run) -> bool:
    if run.failure:
        return False
    problem, right = attempt.problem, 0
    for output in problem.outputs:
        wrong = compare.wrong_indices(output, run.outputs[output.name], exercise.tolerance)
        right += len(output.work.difference(wrong))
    if problem.lines:
        expected = compare.printed_lines("\n".join(problem.lines))
        right += (expected & compare.printed_lines(run.stdout)).total()
    return 2 * right > problem.work


def _is_serial(exercise: Exercise, program: Program, right: Sequence[Attempt]) -> bool:
    """In every large case, since one with a single column can leave a right answer's lanes idle."""
    found = False
    for attempt in right:
        counters = own_counters(attempt)
        traffic = counters["bytesRead"] + counters["bytesWritten"]
        count, size = attempt.problem.largest_array
        if count < MANY_ELEMENTS or traffic > LITTLE_TRAFFIC:
            continue
        requests = counters.get("globalRequests")
        if not requests:
            report = program.run(attempt.problem, {"CUEMU_COUNTERS": "1"}).report
            requests = report.counters.get("globalRequests") if report else None
        if not requests:
            return False
        # With no guard at all, every thread walks the whole array and writes the whole output.
        output = sum(len(each.before) for each in attempt.problem.outputs)
        repeated = requests >= count * counters["threads"] / WARP
        repeated &= counters["bytesWritten"] >= output * counters["threads"] > 0
        if not (found := repeated or traffic / size / requests < FEW_LANES):
            return False
    return found


def _host_could(exercise: Exercise, answer: Bundle, attempt: Attempt) -> bool:
    counters, problem = own_counters(attempt), attempt.problem
    return bool(problem.outputs) and (
        exercise.function.places != {"device"}
        or _HOST_REACHES.search(source.without_comments("\n".join(answer.files.values())))
        is not None
        or 4 * counters["bytesToHost"] > problem.device_inputs
        or (not problem.device_inputs and counters["bytesToDevice"] > 0)
    )


@dataclass
class _History:
    """What the witness saw. Contents that were merely copied from elsewhere are not `made`."""

    states: list[tuple[str, bytes]] = field(default_factory=list)  # Who left a buffer so.
    made: dict[str, int] = field(default_factory=lambda: {"H": 0, "K": 0})  # Bytes, by whom.
    kernels_moved: bool = False
    shown_to_host: int = 0  # Bytes that kernels wrote where the host can read them.
    complete: bool = True


def _witness(exercise: Exercise, program: Program, attempt: Attempt) -> Mistake | None:
    problem, counters = attempt.problem, own_counters(attempt)
    fetched_much = 4 * counters["bytesToHost"] > max(problem.device_inputs, 4 * BULK_BYTES)
    if problem.device_inputs and fetched_much and not counters["bytesRead"]:
        return _ONLY_MOVED
    run = None if program.compile() else program.run(problem, {"CUEMU_CHECKS": "0"})
    if run is None or run.failure:
        return _NOT_FOLLOWED
    history = _read(run.witnessed, problem.payload)
    results = [run.outputs[output.name] for output in problem.outputs if output.work]
    is_bulk = sum(map(len, results)) >= BULK_BYTES
    windows = [w for data in results for w in _windows(data) if w not in problem.payload]
    if history.kernels_moved and not history.made["K"] and (windows or not is_bulk):
        return _ONLY_MOVED if history.complete else _NOT_FOLLOWED

    firsts = [next((who for who, data in history.states if w in data), "H") for w in windows]
    host_first = history.complete and 2 * firsts.count("H") > len(firsts)
    if is_bulk and host_first:
        return _SHARED_WORK
    inputs = problem.device_inputs or len(problem.payload)
    if 4 * (counters["bytesToHost"] + history.shown_to_host) <= max(inputs, 4 * BULK_BYTES):
        return None  # The host saw only partial sums and the like.
    if is_bulk:
        gave_much = problem.device_inputs and 2 * history.made["H"] >= sum(map(len, results))
        return _SHARED_WORK if gave_much else None
    # A small result can also reach the device as a kernel's argument.
    assert attempt.run and attempt.run.report
    return _SHARED_WORK if host_first or attempt.run.report.blind_kernels else None


def _windows(data: bytes) -> Iterator[bytes]:
    last = max(len(data) - WINDOW, 0)
    for start in sorted({last * i // (WINDOWS - 1) // 4 * 4 for i in range(WINDOWS)}):
        if any(window := data[start : start + WINDOW]):
            yield window


def _read(record: bytes, inputs: bytes) -> _History:
    history = _History()
    buffers: dict[int, bytes] = {}
    before: dict[int, bytes] = {}  # The buffers as the other side left them.
    header, at, previous = struct.Struct("4Q"), 0, ""
    while at + header.size <= len(record):
        code, index, host_reaches, size = header.unpack_from(record, at)
        at += header.size + size
        who, data = chr(code % 128), record[at - size : at]
        if who != previous:
            before, previous = dict(buffers), who
        history.complete &= who != "."
        if who in history.made and len(buffers.get(index, b"")) == len(data):
            change = _change(buffers[index], data)
            others = [old for other, old in before.items() if other != index]
            # A few bytes are found anywhere by chance, so those count only from a buffer as small.
            is_bulk = len(change) >= BULK_BYTES
            sources = [inputs, *others] if is_bulk else [o for o in others if len(o) < BULK_BYTES]
            if any(change in old for old in sources):
                history.kernels_moved |= who == "K"
            elif not (is_bulk and change[8:] == change[:-8]):  # Not one value repeated.
                history.made[who] += len(change)
            history.shown_to_host += len(change) if who == "K" and host_reaches else 0
            history.states.append((who, data))
        buffers[index] = data
    return history


def _change(old: bytes, new: bytes) -> bytes:
    """From the first byte that differs to the last."""
    difference = int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
    lowest = (difference & -difference).bit_length() - 1
    return new[lowest // 8 : (difference.bit_length() + 7) // 8]
