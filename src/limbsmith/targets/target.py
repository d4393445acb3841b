"""What the generator needs to know about an instruction set.

In every piece of C here, `@` stands for the prefix that keeps one module's helpers apart from
another's.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from limbsmith.ir.ops import Kind


@dataclass(frozen=True)
class BlockLoad:
    """From whole blocks that lie side by side at the byte pointer `{0}`, each of their words.
    Lane i gets block `order[i]`."""

    words: tuple[str, ...]
    order: tuple[int, ...]
    # ({0} | {1}) & {2} in one instruction, for a limb that spans two words of a block.
    masked_or: str = ""


@dataclass(frozen=True)
class Syntax:
    """How C spells a target.

    Attributes:
        types: the C type of a word of each width; width 1 is a condition.
        ops: a format for each (kind, width) on offer, over `{0}`, `{1}`, `{2}` and `{imm}`.
        load, store: move a word at a pointer `{0}` that has only the alignment of one lane.
        splat: a word with the integer `{0}` in every lane.
        wide_splat: the same for an accumulator, if it has a type of its own. A target that offers
            `pack`, or whose words have two cells, is given the low half and the high half.
        from_lanes: a word from one integer for each cell of each lane, lane 0 first.
        to_condition, from_condition: between a condition and an `unsigned` with a bit per lane.
        helpers: definitions by name, each printed only where it is used, in this order.
        guard: a preprocessor condition that holds where the code can be compiled.
        features: the compiler's names for the extensions that each function switches on; or one
            helper that stands for them, where compilers differ.
        enabled: a preprocessor condition under which they are on already, and must be left so.
        supported: a C expression, nonzero if the CPU and the system can run the code.
        pick: for a choice among the lanes of two words, a format over `{0}` and `{1}`. A target
            that permutes at once also takes two choices in a row, between which `{2}` steers.
        pick_condition: the same for conditions, if they are not held as words are.
        blocks: a faster way than `from_lanes` to load a block for each lane.
        outrun: a C expression, nonzero on CPUs where a lower level is known to be faster.
        pin: a statement that keeps the word `{0}` at its place in the schedule, if that pays.
        freestanding: whether the code needs nothing of the C library.
    """

    types: Mapping[int, str]
    ops: Mapping[tuple[Kind, int], str]
    load: str
    store: str
    splat: str
    from_lanes: str
    to_condition: str
    from_condition: str
    helpers: Mapping[str, str] = field(default_factory=dict)
    includes: tuple[str, ...] = ()
    guard: str = "1"
    features: tuple[str, ...] = ()
    enabled: str = ""
    supported: str = "1"
    outrun: str = "0"
    pin: str = ""
    pick: Callable[[tuple[int, ...]], str] | None = None
    pick_condition: Callable[[tuple[int, ...]], str] | None = None
    blocks: BlockLoad | None = None
    wide_splat: str = ""
    freestanding: bool = False


@dataclass(frozen=True, eq=False)
class Target:
    """An instruction set.

    Attributes:
        level: among targets that run on one CPU, a higher level is faster.
        word_bits: the width of a stored limb.
        wide_bits: the width of an accumulator.
        factor_bits: how many low bits of each factor the multiplier reads.
        registers: how many registers there are for words.
        register_bits: the widest word that one register holds, if that is more than `word_bits`.
        unit: the kind of register, under which pipeline models list their costs.
        architecture: the machine that it needs, as Linux's `uname -m` begins; empty for any.
        compiler_flags: what a compiler must be given if its attributes cannot switch the target
            on. `syntax.guard` is false for such a compiler without them.
        cpu_flags: what the operating system must report for the code to run.
        carry_flags: how many carry chains can run at once. With any, limbs are full words, and a
            field's operations are printed as assembly.
        products_spare_flags: whether a multiplication may stand inside a carry chain.
        permutes_at_once: whether one move takes any lanes of two words.
        slow_products: whether a selection, or shifts and a subtraction, beat a multiplication.
        back_end: which one chooses instructions and registers, where we print assembly.
        accumulator_bits: the width of the multiplier's own accumulator, if it has one.
        assembled: operations on offer that C cannot spell, and the back end can.
        extensions: instructions that no real CPU has, so that the code runs only when simulated.
    """

    name: str
    summary: str
    level: int
    lanes: int
    word_bits: int
    wide_bits: int
    factor_bits: int
    registers: int
    unit: str
    syntax: Syntax
    architecture: str = ""
    compiler_flags: tuple[str, ...] = ()
    cpu_flags: tuple[str, ...] = ()
    carry_flags: int = 0
    products_spare_flags: bool = False
    permutes_at_once: bool = False
    slow_products: bool = False
    back_end: str = ""
    register_bits: int = 0
    accumulator_bits: int = 0
    assembled: frozenset[tuple[Kind, int]] = frozenset()
    extensions: tuple[str, ...] = ()

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")

    @property
    def vector_bytes(self) -> int:
        return self.lanes * self.word_bits // 8

    @property
    def cell_bits(self) -> int:
        """The width of the integers in which C stores a word."""
        return min(self.word_bits, 64)

    @property
    def needs_avx512(self) -> bool:
        """Such code is what the stepper can emulate, and what valgrind cannot run."""
        return "avx512f" in self.cpu_flags

    def registers_for(self, width: int) -> int:
        return -(-width // (self.register_bits or self.word_bits))

    def block_load(self, block_bits: int) -> BlockLoad | None:
        load = self.syntax.blocks
        return load if load and len(load.words) * self.word_bits == block_bits else None

    def offers(self, kind: Kind, width: int) -> bool:
        return (kind, width) in self.syntax.ops or (kind, width) in self.assembled

    @property
    def multiplies_in_halves(self) -> bool:
        """Whether a product's low and high halves are accumulated by separate operations."""
        return self.offers("madlo", self.wide_bits)

    @property
    def multiplies_in_pairs(self) -> bool:
        """Whether one operation accumulates two products. It cuts no factor to `factor_bits`."""
        return self.offers("msum", self.wide_bits)

    @property
    def doubles_products(self) -> bool:
        """Whether that operation can double either product, or both, at no cost."""
        return self.offers("msum22", self.wide_bits)
