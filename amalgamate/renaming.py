"""Keeps apart the file-scope names that several files declare.

Many are pasted together by macros, so a #define around each file does the renaming. It would also
catch a member of the same name in a shared structure, so such members get a new name in the text.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping

from amalgamate.files import COMMENT, LITERAL, File, Library
from amalgamate.names import Names

_STRUCTURE = re.compile(r"\b(?:struct|union)\s*\w*\s*\{(?:[^{}]|\{[^{}]*\})*\}")
_MEMBER = re.compile(rf"{COMMENT}|\b(\w+)(?=\s*[;,\[]|\)\s*\()")
_ACCESS = re.compile(rf"{COMMENT}|{LITERAL}|(?:\.|->)(\w+)")


class Renaming:
    def __init__(self, library: Library, names: Mapping[File, Names]) -> None:
        owners: dict[str, list[File]] = defaultdict(list)
        for file, each in names.items():
            for name in sorted(each.private):
                owners[name].append(file)
        self._new: dict[File, dict[str, str]] = {file: {} for file in names}
        for declared, files in owners.items():
            name = declared.removeprefix("tag ")
            for file in files if len(files) > 1 else ():
                place = re.sub(r"\W", "_", file.name.partition("/")[2].removesuffix(".c"))
                self._new[file][name] = f"{name}_in_{place}"
        shared = "".join(file.text for file in names if library.is_shared(file))
        members = set(_MEMBER.findall("".join(_STRUCTURE.findall(shared))))
        self._members = members & {name for new in self._new.values() for name in new}

    def new_names(self, file: File) -> Mapping[str, str]:
        return self._new.get(file, {})

    def with_safe_members(self, text: str) -> str:
        text = _STRUCTURE.sub(lambda body: _MEMBER.sub(self._member, body[0]), text)
        return _ACCESS.sub(self._member, text)

    def _member(self, match: re.Match[str]) -> str:
        return match[0] + "_" * (match[1] in self._members)
