"""The choices that a designer has in the simulated core."""

from dataclasses import dataclass

from limbsmith.errors import InputError

EXTENSION = frozenset({"m2addu", "addau", "sha", "mulgf2", "maddgf2"})
WIDTHS = (32, 16, 12)


@dataclass(frozen=True)
class Core:
    """A 4Km. `Core(extension=frozenset())` has the base instructions alone.

    Attributes:
        width: the multiplier takes all of rs and so many bits of rt in each pass.
        finishes_early: it skips the passes that a short rt does not need, as the real 4Km does.
            That makes time depend on the operand.
        extension: the added instructions that the core has. The others are illegal.
    """

    width: int = 16
    finishes_early: bool = False
    extension: frozenset[str] = EXTENSION

    def __post_init__(self) -> None:
        if self.width not in WIDTHS:
            raise InputError(f"the multiplier's width must be 32, 16 or 12, not {self.width}")
        _check_names(self.extension)

    @property
    def passes(self) -> int:
        """The cycles for which a product of full words occupies the multiplier."""
        return -(-32 // self.width)

    def without(self, *names: str) -> "Core":
        """This core, less some of the added instructions."""
        dropped = frozenset(name.lower() for name in names)
        _check_names(dropped)
        return Core(self.width, self.finishes_early, self.extension - dropped)


def _check_names(names: frozenset[str]) -> None:
    if unknown := sorted(names - EXTENSION):
        raise InputError(
            f"{unknown[0]!a} is not in the extension, which has {', '.join(sorted(EXTENSION))}"
        )
