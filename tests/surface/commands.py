"""The commands with their arguments and options, and the names that those take."""

import click

from limbsmith.cli.grammar import LIMBSMITH
from limbsmith.cli.grammar.kinds import Name, Place
from support.commands import parameters, walk


def items(root=LIMBSMITH):
    found = {}
    for path, command in walk(root).items():
        needed = (_label(each) for each in command.params if each.required)
        found[path] = f"needs {', '.join(needed)}".strip()
        arguments = [each for each in command.params if isinstance(each, click.Argument)]
        for each in parameters(root, path):
            if each in arguments:
                found[f"{path} argument {arguments.index(each) + 1}"] = _described(each)
            else:
                first, *others = sorted(each.opts, key=len, reverse=True)
                found[f"{path} {first}"] = _described(each)
                found |= {f"{path} {other}": f"is {first}" for other in others}
                found |= {f"{path} {other}": f"is not {first}" for other in each.secondary_opts}
            if isinstance(each.type, Name):
                kind = each.type.values.__name__
                found |= {f"{kind} {value}": "" for value in each.type.values()}
    return found


def _label(parameter):
    is_argument = isinstance(parameter, click.Argument)
    return parameter.metavar if is_argument else max(parameter.opts, key=len)


def _described(parameter):
    facts = parameter.to_info_dict()
    if isinstance(parameter.type, Name):
        words = [f"one of {parameter.type.values.__name__}"]
    elif isinstance(parameter.type, Place):
        words = ["file" if parameter.type.file_okay else "folder"]
    else:
        words = ["flag" if facts.get("is_flag") else parameter.type.name]
    limits = {key: facts["type"].get(key) for key in ("min", "max", "choices")}
    words += [f"{key} {value}" for key, value in limits.items() if value is not None]
    words += ["repeated"] * (parameter.multiple or parameter.nargs == -1)
    words += ["value optional"] * bool(not facts.get("is_flag") and facts.get("flag_value"))
    if facts["default"] is not None and facts["default"] is not False:
        words.append(f"default {facts['default']}")
    return ", ".join(words)
