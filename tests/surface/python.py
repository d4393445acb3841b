"""What the public Python modules offer. A C function is known by its text signature."""

import ast
import dis
import importlib
import inspect
from inspect import Parameter
from pathlib import Path
from types import GetSetDescriptorType, MemberDescriptorType, ModuleType

import limbsmith
from limbsmith import crypto, formula

# The class's own signature tells of the first two, and the others promise nothing.
_MACHINERY = {
    "init",
    "new",
    "repr",
    "init_subclass",
    "subclasshook",
    "getattribute",
    "annotate_func",
}
# Only the package makes these, so their constructors promise nothing.
_MADE_BY_FUNCTIONS = {"limbsmith.Field"}


def public_modules():
    files = sorted(Path(crypto.__file__).parent.glob("[!_]*.py"))
    public = (f"{crypto.__name__}.{file.stem}" for file in files)
    return [limbsmith, formula, crypto, *map(importlib.import_module, public)]


def items(modules):
    exported = {
        f"{module.__name__}.{name}": getattr(module, name)
        for module in modules
        for name in getattr(module, "__all__", ())
    }
    classes = {x: name for name, x in reversed(exported.items()) if isinstance(x, type)}
    found = {module.__name__: "module" for module in modules}
    for name, value in exported.items():
        found |= _class(name, value, classes) if isinstance(value, type) else _value(name, value)
    return found


def exposed(module):
    """What looks public to a user, and is not in `__all__`. Python itself adds submodules."""
    names = (name for name in dir(module) if not name.startswith("_"))
    return [
        f"{module.__name__}.{name}"
        for name in names
        if name not in getattr(module, "__all__", ())
        and getattr(getattr(module, name), "__name__", "") != f"{module.__name__}.{name}"
    ]


def _value(name, value, skipped=0):
    if isinstance(value, ModuleType):
        return {name: "module"}
    if isinstance(value, property):
        return {name: "property" + " settable" * bool(value.fset)}
    if isinstance(value, GetSetDescriptorType | MemberDescriptorType):
        return {name: "property"}
    if callable(value):
        return {name: f"def{_signature(name, value, skipped)}"}
    if _is_literal(value):
        return {name: f"constant {value!a}"}
    return {name: "property" if inspect.ismethoddescriptor(value) else "object"}


def _class(name, kind, classes):
    bases = [x for x in kind.__mro__[1:-1] if x in classes or x.__module__ == "builtins"]
    found = {name: f"class({', '.join(classes.get(x, x.__name__) for x in bases)})"}
    own = [x for x in kind.__mro__ if x.__module__ != "builtins"]
    # The first definition in the order of resolution is the one that counts.
    members = {member: value for x in reversed(own) for member, value in vars(x).items()}
    is_refused = "__init__" in members and _only_raises(members["__init__"])
    if {"__init__", "__new__"} & set(members) and not is_refused and name not in _MADE_BY_FUNCTIONS:
        found |= {f"{name}()": f"def{_signature(name, kind, 0)}"}
    fields = (x for each in own for x in inspect.get_annotations(each) if not x.startswith("_"))
    found |= {f"{name}.{field}": "property" for field in fields}
    for member, value in members.items():
        if _is_special(member, value):
            found[f"{name}.{member}"] = "special method"
        elif not member.startswith("_"):
            bound = getattr(kind, member)
            # A class method's first parameter is bound already, and a static method has none.
            is_method = bound is value and inspect.isroutine(value)
            found |= _value(f"{name}.{member}", bound, skipped=int(is_method))
    return found


def _is_special(member, value):
    is_named_so = member.startswith("__") and member.strip("_") not in _MACHINERY
    return is_named_so and inspect.isroutine(value) and not _only_raises(value)


def _only_raises(function):
    """As an operator does that is there to explain why it is not supported."""
    if not inspect.isfunction(function):
        return False
    operations = {each.opname for each in dis.get_instructions(function)}
    return not operations & {"RETURN_VALUE", "RETURN_CONST"}


def _signature(name, function, skipped):
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        raise AssertionError(f"{name} has no signature: begin its docstring with one") from None
    bare = (
        each.replace(annotation=Parameter.empty, default=_default(each.default))
        for each in parameters[skipped:]
    )
    return str(inspect.Signature(list(bare))).replace("=Ellipsis", "=...")


def _default(value):
    return value if value is Parameter.empty or _is_literal(value) else ...


def _is_literal(value):
    try:
        return ast.literal_eval(repr(value)) == value
    except (SyntaxError, ValueError):
        return False
