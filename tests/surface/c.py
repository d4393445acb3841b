"""What a C header declares, as the compiler sees it."""

import re

from support.tools import run, tool

_ATTRIBUTE = re.compile(r"__attribute__ *(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))")
_BRACES = re.compile(r"\{[^{}]*\}")
# The value of these is no promise.
_CHANGING = re.compile(r"\w+_VERSION(_\w+)?")
_PROGRAM = r"""
#include <stdio.h>
#include "HEADER"
#define TYPE(x) _Generic(x, int: "int", unsigned: "unsigned", long: "long", \
    unsigned long: "unsigned long", long long: "long long", \
    unsigned long long: "unsigned long long")
#define MACRO(x) printf(#x ": macro, %s %lld\n", TYPE(x), (long long)(x));
#define STRUCT(x) printf(#x ": struct of %zu bytes, aligned to %zu\n", sizeof(x), _Alignof(x));
int main(void) { BODY }
"""


def items(header, prefix, folder, measured=lambda name: True):
    """`measured` tells whether the value of a macro, or the size of a struct, is a promise."""
    found, probes, code = {}, [], []
    for line in _own_lines(header):
        if macro := re.match(r"#define (\w+)(\(.*?\))? ?(.*)", line):
            name, parameters, body = macro.groups()
            found[name] = f"macro{parameters or ''}"
            is_number = not parameters and body and not re.match(r'"|__attribute__', body)
            if is_number and measured(name) and not _CHANGING.fullmatch(name):
                probes.append(f"MACRO({name})")
        elif line.startswith("#undef"):
            found.pop(line.split()[1], None)
        elif not line.startswith("#"):
            code.append(line)
    for declaration in _declarations(" ".join(code)):
        name, found[name] = _described(declaration)
        probes += [f"STRUCT({name})"] * (found[name] == "struct" and measured(name))
    # An include guard is the project's, whatever the prefix.
    strays = [name for name in found if not name.lower().startswith((prefix, "limbsmith_"))]
    assert not strays, f"{header.name} declares names without {prefix}: {strays}"
    return found | _measure(header, probes, folder)


def _own_lines(header):
    """Preprocessed, with the definitions of macros, and without what it includes."""
    is_own = False
    for line in run(tool("gcc"), "-std=c11", "-E", "-dD", header).splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            is_own = marker[1] == str(header)
        elif is_own:
            yield line


def _declarations(code):
    assert not re.search(r"\benum\b", code), "the constants of an enum would go unrecorded"
    code = _ATTRIBUTE.sub("", code)
    while _BRACES.search(code):
        code = _BRACES.sub("@", code)
    # The body of a function ends its declaration.
    for each in re.sub(r"\)\s*@", ");", code).split(";"):
        if text := " ".join(each.split()):
            yield re.sub(r"(?<=[(\[*]) | (?=[)\],])", "", re.sub(r"(?<=\w)\*", " *", text))


def _described(declaration):
    if struct := re.fullmatch(r"typedef struct \w* ?@ ?(\w+)", declaration):
        return struct[1], "struct"
    name = re.search(r"\(\*(\w+)\)|(\w+)(?=\((?!\*)|(\[\w*\])*$)", declaration)
    name = name[1] or name[2]
    kind = "function " * ("(" in declaration)
    return name, kind + re.sub(rf"\b{name}\b", "", declaration, count=1).strip()


def _measure(header, probes, folder):
    if not probes:
        return {}
    source = folder / "probe.c"
    source.write_text(_PROGRAM.replace("BODY", "\n".join(probes)).replace("HEADER", str(header)))
    run(tool("gcc"), "-std=c11", source, "-o", folder / "probe")
    return dict(line.split(": ") for line in run(folder / "probe").splitlines())
