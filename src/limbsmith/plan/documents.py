"""The frame of a plan file: JSON, in a versioned format that every later release must read.

JSON ends in a brace, so a file that was cut short cannot pass for another plan.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from limbsmith.errors import InputError

_MAX_BYTES = 65536
_FORMAT = "limbsmith plan"
_VERSION = 1
_MAX_NUMBER_DIGITS = 9
_FRAME = {"format": str, "version": int, "target": str, "product": str, "notes": list}
# The keys of each kind of plan, by the one that says what it is for. A binary field is given by its
# polynomial's bits, and has no choice of layout.
_KINDS: dict[str, dict[str, type]] = {
    "ring": {},
    "polynomial": {"reduction": str},
    "modulus": {"limbs": int, "span": int, "signed": bool, "reduction": str, "carries": str},
}
_KIND_NAMES = {str: "a string", int: "a whole number", bool: "true or false", list: "a list"}

_T = TypeVar("_T")


def document_text(entries: Mapping[str, object], notes: Sequence[str]) -> str:
    """ASCII text. The notes are for people, and have no effect on the code."""
    framed = {"format": _FORMAT, "version": _VERSION, **entries, "notes": list(notes)}
    return json.dumps(framed, indent=2) + "\n"


def read_document(data: bytes | str) -> tuple[str, dict[str, Any]]:
    """The key that says what the plan is for, and entries of just the right keys and types."""
    entries = {"notes": [], **_document(data)}
    _check_version(entries)
    subject = next((key for key in _KINDS if key in entries), "modulus")
    kinds = {subject: str, **_FRAME, **_KINDS[subject]}
    for key in entries:
        if key not in kinds:
            raise InputError(f"it has the unknown key {key[:40]!r}")
    for key, kind in kinds.items():
        _check_entry(entries, key, kind)
    return subject, entries


def from_file(path: Path, parse: Callable[[bytes], _T]) -> _T:
    """Any refusal names the file."""
    try:
        with path.open("rb") as file:
            return parse(file.read(_MAX_BYTES + 1))
    except (OSError, InputError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot use the plan {str(path)!r}: {cause}") from None


def _document(data: bytes | str) -> dict[str, Any]:
    if len(data) > _MAX_BYTES:
        raise InputError(f"it is too large: a plan has at most {_MAX_BYTES} bytes")
    if not data.strip():
        raise InputError("it is empty")
    # Given bytes, the decoder sees to byte-order marks and UTF-16.
    encoded = data.encode(errors="surrogatepass") if isinstance(data, str) else data
    try:
        document = json.loads(encoded, object_pairs_hook=_without_repeats, parse_int=_small_number)
    except UnicodeDecodeError:
        raise InputError("it is not text in UTF-8 or UTF-16") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"it is cut short or is not JSON ({error.msg}: {where})") from None
    except RecursionError:
        raise InputError("it is nested too deeply to be a plan") from None
    if not isinstance(document, dict) or document.get("format") != _FORMAT:
        raise InputError(f'it is not a plan file: it lacks "format": "{_FORMAT}"')
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    entries = {}
    for key, value in pairs:
        if key in entries:
            raise InputError(f"it has the key {key[:40]!r} twice")
        entries[key] = value
    return entries


def _small_number(digits: str) -> int | float:
    """A number too long for any key becomes a float, which its key then refuses by name."""
    return int(digits) if len(digits) <= _MAX_NUMBER_DIGITS else float(digits)


def _check_version(entries: Mapping[str, Any]) -> None:
    """Comes first, since a newer format may have any keys."""
    _check_entry(entries, "version", int)
    version = entries["version"]
    if version > _VERSION:
        raise InputError(
            f"its format version {version} is newer than this release reads ({_VERSION}): "
            "upgrade limbsmith"
        )
    if version < 1:
        raise InputError(f"there is no format version {version}")


def _check_entry(entries: Mapping[str, Any], key: str, kind: type) -> None:
    if key not in entries:
        raise InputError(f"it lacks the key {key!r}")
    # Not isinstance, for which true is a number.
    if type(entries[key]) is not kind:
        limit = f" of at most {_MAX_NUMBER_DIGITS} digits" * (kind is int)
        raise InputError(f"{key!r} must be {_KIND_NAMES[kind]}{limit}")
