"""Looks a field up by name, among the words that people put around one."""

import difflib
import re
from collections.abc import Callable
from typing import TypeVar

from limbsmith.errors import InputError
from limbsmith.fields.catalogue import AMBIGUOUS_NAMES, CATALOGUE, Entry
from limbsmith.fields.parser.refusals import agreed
from limbsmith.fields.quotient_catalogue import NAMED_QUOTIENTS, Quotient
from limbsmith.fields.rings import PolynomialRing

_Named = TypeVar("_Named")

_MAX_WORDS_IN_NAME = 5
_STANDARD = re.compile(
    r"\b(?:x9 ?6[23]|sec ?[12]|fips(?: pub)? ?186(?: \d)?|sp ?800 186|rfc ?\d{4}|ecdsa sha2)\b"
)
_BODIES = "nist|secg|sec|ansi|anssi|ietf|cfrg|iso|bsi|oscca|certicom|wtls|nid"
_FILLER = re.compile(f"{_BODIES}|the|of|for|over|s|elliptic|curve|ec|field|prime|modulus|mod|name")
_BASE = {"base", "coordinate", "p", "fp"}
_SCALAR = {"scalar", "scalars", "order", "n", "r", "l", "fr", "fn"}
_GROUP = {"group", "subgroup"}
_DISPUTED = {"q", "fq"}
_QUOTIENT_FILLER = {"binary", "galois", "finite", "ring", "polynomial", "koblitz", "rq"} | _BASE


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower())


_SPELLINGS = {
    "".join(_words(name)): name
    for names in (*(entry.names for entry in CATALOGUE), *NAMED_QUOTIENTS.values())
    for name in names
}
_QUOTIENTS = {
    "".join(_words(name)): each for each, names in NAMED_QUOTIENTS.items() for name in names
}
_ENTRIES = {"".join(_words(name)): entry for entry in CATALOGUE for name in entry.names}


def looks_like_name(text: str) -> bool:
    """Whether the text is words, without arithmetic."""
    return bool(re.fullmatch(r"[A-Za-z][\w\s.:/,()'-]*", text, re.ASCII))


def is_name(text: str) -> bool:
    """Whether the text is exactly one name in the catalogue."""
    return looks_like_name(text) and _entry("".join(_words(text))) is not None


def named_modulus(text: str) -> int:
    """The prime that words such as `NIST P-256` or `order of secp256k1` name."""
    entries, others = _split(text, _entry)
    words = [word for word in others if not _FILLER.fullmatch(word)]
    unknown = [word for word in words if word not in _BASE | _SCALAR | _GROUP | _DISPUTED]
    for word in unknown:
        if word in AMBIGUOUS_NAMES:
            raise InputError(
                f"two primes go by the name {word}: {AMBIGUOUS_NAMES[word]}; "
                "write out the one you mean"
            )
    if unknown or not entries:
        near = difflib.get_close_matches("".join(_words(text))[:40], _SPELLINGS, n=1)
        advice = f"did you mean {_SPELLINGS[near[0]]}? " if near else ""
        raise InputError(
            f"no field is named {text[:40]!r}; {advice}`limbsmith fields` lists the names"
        )
    return agreed(_chosen(entry, set(words)) for entry in entries)


def named_quotient(text: str) -> Quotient | None:
    """The binary field or ring that words such as `NIST B-233` or `the AES field` name."""
    if not looks_like_name(text):
        return None
    named, others = _split(text, lambda key: _QUOTIENTS.get(key.removeprefix("nist")))
    words = {word for word in others if not _FILLER.fullmatch(word)} - _QUOTIENT_FILLER
    if named and isinstance(named[0], PolynomialRing):
        words -= {"r", "q"}
    if named and words & (_SCALAR | _GROUP):
        name = NAMED_QUOTIENTS[named[0]][0]
        raise InputError(f"no group order is listed for {name}: write the prime out")
    return agreed(named) if named and not words else None


def _entry(key: str) -> Entry | None:
    # SSH and Windows write nistp256; PKCS #11 writes ansix9p256r1 for secp256r1.
    key = re.sub(r"^ansi(?:x9)?(?=p\d+[rk]\d)", "sec", key.removeprefix("nist"))
    return _ENTRIES.get(key)


def _split(text: str, look_up: Callable[[str], _Named | None]) -> tuple[list[_Named], list[str]]:
    """The names among the words, longest first, and the words left over."""
    words = _STANDARD.sub(" ", " ".join(_words(text))).split()
    entries, others = [], []
    while words:
        for count in range(_MAX_WORDS_IN_NAME, 0, -1):
            if entry := look_up("".join(words[:count])):
                entries.append(entry)
                break
        else:
            others.append(words[0])
        words = words[count:]
    return entries, others


def _chosen(entry: Entry, words: set[str]) -> int:
    """The base field, unless the words ask for the scalar field."""
    name = entry.names[0]
    scalar = bool(words & _SCALAR)
    if (
        words & _DISPUTED
        or (entry.embedded and any(len(word) <= 2 for word in words))
        or (words & _BASE if scalar else words & _GROUP)
    ):
        raise InputError(
            f"it is ambiguous which field of {name} is meant: write {name}-base or {name}-scalar"
        )
    if not scalar:
        return entry.modulus
    if entry.order is None:
        raise InputError(f"no group order is listed for {name}: write the prime out")
    return entry.order
