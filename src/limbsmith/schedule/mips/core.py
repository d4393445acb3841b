"""The timing of the 4Km with its 32 x 16 multiplier, and the order that suits it.

It issues one instruction a cycle, in order. The multiply unit runs beside the integer pipeline, so
the cycle after a product is free for a load, a store or an addition.
"""

from collections.abc import Iterator, Sequence

from limbsmith.schedule.registers import Line, Memory, Operand

NAME = "4km"
ACCUMULATOR = "accumulator"
# The cycles until the result of each kind of work is ready.
_LATENCIES = {
    "alu": 1,
    "store": 1,
    "load": 2,
    "multiply": 2,
    "accumulate": 1,
    "from accumulator": 2,
}


def cycles_of(lines: Sequence[Line]) -> int:
    ready: dict[Operand, int] = {}
    cycle = 0
    for line in lines:
        for source in line.reads:
            cycle = max(cycle, ready.get(source, 0))
        for result in line.writes:
            ready[result] = cycle + _LATENCIES[line.work]
        cycle += 1
    return cycle


def padded(lines: Sequence[Line]) -> Iterator[Line]:
    """The real multiplier skips its second pass where a factor is short. That does not show if
    nothing waits for it, so a NOP takes each cycle in which something would."""
    is_busy = False
    for line in lines:
        if is_busy and ACCUMULATOR in line.reads:
            yield Line("nop", (), "alu", (), (), line.phase)
        yield line
        is_busy = line.work == "multiply"


def reordered(lines: Sequence[Line], period: int) -> list[Line]:
    """List scheduling: of those that need not wait, the line that heads the longest chain.

    Two pointers may be equal, or a multiple of `period` bytes apart; they overlap in no other way.
    """
    users: list[list[tuple[int, int]]] = [[] for _ in lines]
    blockers, heights, earliest = ([0] * len(lines) for _ in range(3))
    for first, second, delay in _dependences(lines, period):
        users[first].append((second, delay))
        blockers[second] += 1
    for index in reversed(range(len(lines))):
        heights[index] = max((heights[user] + delay for user, delay in users[index]), default=0)
    free = [index for index, waits in enumerate(blockers) if not waits]
    order, cycle = [], 0
    while free:
        start, _, index = min((max(cycle, earliest[i]), -heights[i], i) for i in free)
        free.remove(index)
        order.append(lines[index])
        cycle = start + 1
        for user, delay in users[index]:
            earliest[user] = max(earliest[user], start + delay)
            blockers[user] -= 1
            if not blockers[user]:
                free.append(user)
    return order


def _dependences(lines: Sequence[Line], period: int) -> Iterator[tuple[int, int, int]]:
    """Pairs of lines that must keep their order, and the least cycles between them."""
    writers: dict[Operand, int] = {}
    readers: dict[Operand, list[int]] = {}

    def place(x: Operand) -> Operand:
        return x.offset % period if isinstance(x, Memory) and x.base else x

    for index, line in enumerate(lines):
        for source in map(place, line.reads):
            if source in writers:
                yield writers[source], index, _LATENCIES[lines[writers[source]].work]
            readers.setdefault(source, []).append(index)
        for result in map(place, line.writes):
            earlier = (*readers.pop(result, ()), writers.get(result, index))
            yield from ((each, index, 1) for each in earlier if each != index)
            writers[result] = index
