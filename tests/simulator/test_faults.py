"""A program that goes wrong gets a message that says what and where, and never harms the host."""

import pytest

from limbsmith.errors import InputError
from limbsmith.simulator import linux, memory
from limbsmith.simulator.elf import read_elf
from limbsmith.simulator.faults import SimulationError
from limbsmith.simulator.machine import Machine
from support.mips import assembled, functions

FAULTS = {
    "nop; .word 0xec000000": r"illegal instruction: `.word 0xec000000` at 0x\w+ \(f\d+\+0x4\)$",
    ".word 0x70850812": "illegal instruction",
    ".word 0x7c00ffc0": "illegal instruction",
    ".word 0x46000000": "no FPU: use -msoft-float",
    "nop; lw $2, 8($0)": r"0x00000008 is outside the program's memory: `lw v0, 8\(zero\)`.*\+0x4",
    "sb $2, -1($0)": "0xffffffff is outside",
    "li $8, 0x1234; b 1f; sw $2, 0($8); 1:": r"0x00001234 is outside.*\+0x8",
    "lw $2, 2($sp)": r"0x\w+2 is unaligned",
    "lh $2, 3($sp)": r"0x\w+3 is unaligned",
    "sh $2, 1($sp)": r"0x\w+1 is unaligned",
    "sw $2, 1($sp)": r"0x\w+1 is unaligned",
    "sw $2, 0($25)": "is read-only",
    "jr $0; nop": r"fetch an instruction at 0x00000000, reached from .*\+0x4\): .* outside",
    "jr $sp; nop": "is not executable",
    "addiu $8, $25, 2; jr $8; nop": "is unaligned",
    "b 1f; b 1f; nop; 1:": "a delay slot holds a branch",
    "li $8, 0x7fffffff; addi $8, $8, 1": "integer overflow: `addi t0, t0, 1`",
    "lui $8, 0x8000; add $8, $8, $8": "integer overflow",
    "lui $8, 0x8000; sub $8, $0, $8": "integer overflow",
    "teq $0, $0, 7": "division by zero",
    "break 7": "division by zero",
    "break": "the program trapped",
    **dict.fromkeys(("tge $0, $0", "tgeu $0, $0", "tlt $0, $sp", "tltu $0, $31"), "trapped"),
    **dict.fromkeys(("tne $0, $sp", "teqi $0, 0", "tnei $0, 1", "tgei $0, -1"), "trapped"),
    **dict.fromkeys(("tgeiu $0, 0", "tlti $0, 1", "tltiu $0, -1"), "trapped"),
    "li $2, 4266; li $6, 6; syscall": "sent itself signal 6",
    "1: b 1b; nop": r"the limit of 1,000 cycles ran out at 0x\w+ \(f\d+\+0x4\)",
}
OTHERS = {
    "skips": "b 1f; nop; .word 0xec000000; 1: bnel $0, $0, 1b; .word 0xec000000",
    "load": "lw $2, 0($4)",
    "fill": "1: sw $0, 0($sp); b 1b; addiu $sp, $sp, -4",
    "system": "move $2, $7; syscall; subu $8, $0, $2; movn $2, $8, $7",
    "sixth": "lw $2, 20($sp)",
}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    bodies = {f"f{index}": body for index, body in enumerate(FAULTS)}
    return functions(tmp_path_factory.mktemp("faults"), bodies | OTHERS)


@pytest.mark.parametrize(("index", "body"), list(enumerate(FAULTS)), ids=list(FAULTS))
def test_says_what_went_wrong(program, index, body):
    machine = Machine(program)
    for trace in (None, [].append):
        with pytest.raises(SimulationError, match=FAULTS[body]):
            machine.call(f"f{index}", limit=1000, trace=trace)
    assert machine.call("sixth", *range(6)).result == 5


def test_a_trace_reaches_the_instruction_before_the_fault(program):
    steps = []
    with pytest.raises(SimulationError):
        Machine(program).call("f6", trace=steps.append)
    assert [step.instruction.name for step in steps] == ["addiu", "beq"]


def test_a_word_that_never_runs_may_be_anything(program):
    assert Machine(program).call("skips").cycles == 6


def test_the_limit_is_exact(program):
    assert Machine(program).call("skips", limit=6).cycles == 6
    with pytest.raises(SimulationError, match="limit of 5 cycles"):
        Machine(program).call("skips", limit=5)


def test_a_buffer_ends_where_it_was_asked_to(program):
    machine = Machine(program)
    first, _ = machine.allocate(8), machine.allocate(8)
    machine.write(first + 3, b"\1\2")
    assert machine.read_words(first, 2) == [1 << 24, 2]
    assert machine.call("load", first + 4).result == 2
    for address in (first - 4, first + 8):
        with pytest.raises(SimulationError, match="outside"):
            machine.call("load", address)
    with pytest.raises(InputError, match="some of it is outside"):
        machine.write(first, bytes(9))
    with pytest.raises(InputError, match="no room"):
        machine.allocate(1 << 30)
    with pytest.raises(InputError, match="no symbol 'absent'"):
        machine.call("absent")


def test_code_that_changes_itself_is_refused_and_not_run_stale(tmp_path):
    text = ".globl __start; __start: sw $0, 4($25); li $2, 1; jr $31; nop"
    with pytest.raises(SimulationError, match="changes itself"):
        Machine(read_elf(assembled(tmp_path, text, "-Wl,-N"))).run()


def test_the_hosts_memory_is_bounded(program, monkeypatch):
    monkeypatch.setattr(memory, "MAX_TOUCHED_BYTES", 4096)
    with pytest.raises(SimulationError, match="touches more than"):
        Machine(program).call("fill")
    monkeypatch.setattr(memory, "MAX_CODE_BYTES", 8)
    with pytest.raises(SimulationError, match="MiB of code"):
        Machine(program).call("fill")


def test_system_calls_reach_only_the_two_outputs(program, monkeypatch):
    written = []
    machine = Machine(program, output=lambda *call: written.append(call))
    text, pieces = machine.allocate(8), machine.allocate(16)
    machine.write(text, b"a file\0")
    machine.write_words(pieces, [text + 2, 4, text, 1])

    def system(number, *arguments):
        return (machine.call("system", *arguments, number).result ^ 2**31) - 2**31

    assert system(4004, 2, text, 6) == 6
    assert system(4146, 1, pieces, 2) == 5
    assert system(4004, 3, text, 6) == -9  # EBADF
    assert system(4004, 1, text, 9) == -14  # EFAULT
    assert system(4003, 0, text, 6) == 0
    assert system(4005, text, 0, 0) == -89  # open: ENOSYS
    assert written == [(2, b"a file"), (1, b"file"), (1, b"a")]
    assert machine.unserved_calls == [4005]
    monkeypatch.setattr(linux, "_MAX_OUTPUT_BYTES", 12)
    with pytest.raises(SimulationError, match="writes more than"):
        system(4004, 1, text, 6)


def test_the_heap_grows_with_zeros_and_not_over_the_stack(program):
    machine = Machine(program)

    def brk(end):
        return machine.call("system", end, 0, 0, 4045).result

    start = brk(0)
    assert brk(start + 8) == start + 8
    machine.write_words(start, [1, 2])
    assert (brk(start + 4), brk(start + 8), brk(0x7F000000)) == (start + 4, start + 8, start + 8)
    assert machine.read_words(start, 2) == [1, 0]
