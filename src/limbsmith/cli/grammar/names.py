"""The names that options take, for help and completion. Each list is imported when asked for."""


def targets() -> list[str]:
    """With the features."""
    from limbsmith.targets import TARGETS
    from limbsmith.targets.features import FEATURES

    return [*TARGETS, "native", *(feature.target.name for feature in FEATURES)]


def fields() -> list[str]:
    from limbsmith.fields.catalogue import CATALOGUE
    from limbsmith.fields.quotient_catalogue import NAMED_QUOTIENTS

    primes = [name for entry in CATALOGUE for name in entry.names]
    orders = [f"{name}-scalar" for entry in CATALOGUE if entry.order for name in entry.names]
    return [*primes, *orders, *(name for names in NAMED_QUOTIENTS.values() for name in names)]


def prime_products() -> list[str]:
    from limbsmith.arith.methods import BY_PAIRS, PRODUCTS

    return [*PRODUCTS, BY_PAIRS]


def binary_baselines() -> list[str]:
    from limbsmith.arith.binary.scheme import BASELINES

    return list(BASELINES)


def ring_products() -> list[str]:
    """Those that are one word. The rest are lists of levels."""
    return ["ntt", "published"]


def products() -> list[str]:
    return [*prime_products(), *binary_baselines(), *ring_products()]


def prime_reductions() -> list[str]:
    from limbsmith.arith.methods import REDUCTIONS

    return list(REDUCTIONS)


def binary_reductions() -> list[str]:
    from limbsmith.arith.binary.scheme import REDUCTIONS

    return list(REDUCTIONS)


def reductions() -> list[str]:
    return [*prime_reductions(), *binary_reductions()]


def chains() -> list[str]:
    """The usual ones: there may be up to 64 ways."""
    starts = ("sequential", "2-way", "3-way", "4-way")
    return [*starts, "parallel", *(f"{chain}-from-top" for chain in starts)]


def multipliers() -> list[str]:
    from limbsmith.simulator.core import WIDTHS

    return [f"32x{width}" for width in WIDTHS]


def instructions() -> list[str]:
    from limbsmith.simulator.core import EXTENSION

    return [*sorted(EXTENSION), "all"]
