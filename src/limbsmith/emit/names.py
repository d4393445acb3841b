"""Which names a generated field and its formulas may have."""

import re

from limbsmith.emit.many import OPERANDS
from limbsmith.errors import InputError
from limbsmith.plan.module import INTERFACE

MAX_NAME = 48
_MAX_FORMULA_NAME = 100
# NAME_t would redefine a standard type, or NAME.h would hide a header that the code includes.
_TAKEN = re.compile(
    r"u?int(_least|_fast)?(\d+|ptr|max)|s?size|r?size|ptrdiff|wchar|wint|max_align|nullptr|l?l?div"
    r"|locale|off|time|clock|float|double|pid|id|key|mode|dev|uid|gid|errno|register|timer"
    r"|(u_)?quad|u_int\d+|ino|nlink|loff|fsid|[cd]addr|clockid|sigset|pthread\w*|blk(cnt|size)"
    r"|std(int|def|lib|io|bool|align|atomic)|strings?|features|limits|cpuid|\w*intrin|mm_malloc"
    r"|arm_(neon|fp16|bf16)",
    re.IGNORECASE,
)


def check_name(name: str) -> None:
    """The name becomes a file name and the prefix of C identifiers."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
        raise InputError(
            f"the name {name[:MAX_NAME]!r} is not a C identifier: "
            "use ASCII letters, digits and underscores, and begin with a letter"
        )
    if len(name) > MAX_NAME:
        raise InputError(f"the name is {len(name)} characters long; the limit is {MAX_NAME}")
    if _TAKEN.fullmatch(name):
        raise InputError(f"the name {name!r} clashes with a standard C type or header")


def check_formula_name(name: str, prefix: str) -> None:
    """The function is called PREFIX_NAME in C."""
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name) or len(name) > _MAX_FORMULA_NAME:
        raise InputError(
            f"{name[:_MAX_FORMULA_NAME]!r} cannot name a C function: use up to {_MAX_FORMULA_NAME} "
            "ASCII letters, digits and underscores, and begin with a letter"
        )
    taken = {"t", "supported", *INTERFACE, *(f"{operation}_many" for operation in OPERANDS)}
    if name in taken or (name in ("BYTES", "LANES") and prefix == prefix.upper()):
        raise InputError(f"{prefix}_{name} is part of every generated field: rename {name}")
