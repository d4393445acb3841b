"""Whether all that worked with one description of an item works with another.

A description's first word tells its kind. A kind with no rule here may not change at all.
"""

import ast
import re
from inspect import Parameter

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
# In a C declaration: a parameter's name follows its type, and precedes a size or the next one.
_C_PARAMETER = re.compile(r"(?<=[\w*] |.\*)\b(?!(?:int|long|char|short|void)\b)\w+(?=[\[,)])")


def is_compatible(old, new):
    kind, other = (re.match(r"\w*", each)[0] for each in (old, new))
    rule = _RULES.get(kind) if kind == other else None
    return bool(rule and rule(old.removeprefix(kind), new.removeprefix(kind)))


def _words(text):
    return set(re.findall(r"[\w.-]+", text))


def _renames_parameters(old, new):
    """In C a new name breaks nothing, but an old name in a new place is a new order."""
    was, now = (_C_PARAMETER.findall(each) for each in (old, new))
    same_types = _C_PARAMETER.sub("", old) == _C_PARAMETER.sub("", new)
    return same_types and all(a == b or a not in now for a, b in zip(was, now, strict=True))


def _parameters(signature):
    """Each default is the text that spells it."""
    given = ast.parse(f"def f{signature}: pass").body[0].args
    positional = [
        *((each, Parameter.POSITIONAL_ONLY) for each in given.posonlyargs),
        *((each, Parameter.POSITIONAL_OR_KEYWORD) for each in given.args),
    ]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    rows = [(*each, default) for each, default in zip(positional, defaults, strict=True)]
    keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
    rows += [(each, Parameter.KEYWORD_ONLY, default) for each, default in keywords]
    rows += [(given.vararg, _VARIADIC[0], None), (given.kwarg, _VARIADIC[1], None)]
    return [
        Parameter(each.arg, kind, default=ast.unparse(default) if default else Parameter.empty)
        for each, kind, default in rows
        if each
    ]


def _successor(parameter, position, parameters):
    """The one of `parameters` that gets every argument that this one got."""
    for place, each in enumerate(parameters):
        by_place = place == position and each.kind in _POSITIONAL
        by_name = each.name == parameter.name
        by_name &= each.kind in (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        if {
            Parameter.POSITIONAL_ONLY: by_place,
            Parameter.POSITIONAL_OR_KEYWORD: by_place and by_name,
            Parameter.KEYWORD_ONLY: by_name,
        }.get(parameter.kind, each.kind == parameter.kind):
            return each
    return None


def _takes_every_call(old, new):
    was, now = _parameters(old), _parameters(new)
    successors = [_successor(each, position, now) for position, each in enumerate(was)]
    kept = all(
        after and before.default in (Parameter.empty, after.default)
        for before, after in zip(was, successors, strict=True)
    )
    added = [each for each in now if each not in successors and each.kind not in _VARIADIC]
    return kept and all(each.default is not Parameter.empty for each in added)


_RULES = {
    "def": _takes_every_call,
    "class": lambda old, new: _words(old) <= _words(new),
    "needs": lambda old, new: _words(old) >= _words(new),
    "property": lambda old, new: _words(old) <= _words(new),
    "function": _renames_parameters,
}
