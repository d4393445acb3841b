"""What the CMake project offers: options, targets, the soname and the installed files."""

import json
import re
from pathlib import Path

from support.tools import run, tool


def items(project, folder):
    """It is configured and not built, and as if OpenSSL were absent: every machine then agrees."""
    trace = folder / "trace.json"
    run(
        tool("cmake"),
        *("-S", project, "-B", folder, "--trace-expand", "--trace-format=json-v1"),
        f"--trace-redirect={trace}",
        "-DCMAKE_INSTALL_LIBDIR=lib",
        "-DCMAKE_DISABLE_FIND_PACKAGE_OpenSSL=ON",
    )
    calls = map(json.loads, trace.read_text().splitlines()[1:])
    own = (x for x in calls if Path(x["file"]).is_relative_to(project) and _is_source(x, folder))
    found = dict(item for call in own for item in _declared(call["cmd"].lower(), call["args"]))
    exported = "".join(x.read_text() for x in folder.glob("CMakeFiles/Export/**/*.cmake"))
    for name, kind in re.findall(r"add_library\((\S+) (\w+) IMPORTED", exported):
        found[f"find_package target {name}"] = kind.lower()
    found |= {f"soname {name}": "" for name in re.findall(r'SONAME\w* "(.*)"', exported)}
    return found | {f"installs {path}": "" for path in _installed(folder)}


def _is_source(call, folder):
    """CMake itself may be installed under the project, in a virtual environment."""
    path = Path(call["file"])
    return not path.is_relative_to(folder) and not {"Modules", "Templates"} & set(path.parts)


def _declared(command, words):
    if command == "option":
        yield f"option {words[0]}", f"default {words[2] if words[2:] else 'OFF'}"
    elif command == "set" and "CACHE" in words:
        place = words.index("CACHE")
        if words[place + 1] != "INTERNAL":
            yield f"option {words[0]}", f'default "{";".join(words[1:place])}"'
    elif command == "add_library" and "ALIAS" in words:
        yield f"FetchContent target {words[0]}", ""


def _installed(folder):
    """Without the files whose names hold a version or a build type."""
    script = (folder / "cmake_install.cmake").read_text()
    pattern = r'file\(INSTALL DESTINATION "\$\{CMAKE_INSTALL_PREFIX\}/(.*?)" TYPE (.*?)\)'
    for destination, files in re.findall(pattern, script, re.DOTALL):
        for name in (Path(each).name for each in re.findall(r'"(.*?)"', files)):
            if not re.search(r"\.\d+\.\d+|-noconfig\.", name):
                yield f"{destination}/{name}"
