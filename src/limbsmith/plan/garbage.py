"""Sets the garbage collector for a process that plans."""

import gc


def collect_seldom() -> None:
    """A search makes millions of small objects, and hardly a cycle among them."""
    gc.set_threshold(200_000)
