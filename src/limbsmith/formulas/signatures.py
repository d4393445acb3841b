"""Turns a user's function into a Formula: its parameters and results become ports."""

import dataclasses
import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from limbsmith.fields.exact import Field
from limbsmith.fields.expressions import Expr, variable
from limbsmith.formulas.formula import Formula
from limbsmith.formulas.recording import FormulaError, Recording
from limbsmith.formulas.values import Condition, Value, node_of, stand_in
from limbsmith.ir.program import PortKind

# A later release may raise these limits, but never lower them.
MAX_PORTS = 100
MAX_CONDITIONS = 8
MAX_OPERATIONS = 500
_MAX_PRODUCTS, _AT_BITS = 200, 256
_PLAIN_NAME = re.compile(r"[A-Za-z0-9_]{1,40}")


@dataclass(frozen=True)
class UserFormula:
    """The ports have names that are safe in C. `summary` is the user's own text, and is not."""

    formula: Formula
    summary: str


def max_products(field: Field) -> int:
    """The code of a product grows as the square of the field's size."""
    return _MAX_PRODUCTS * _AT_BITS**2 // max(field.bits, _AT_BITS) ** 2


def record(name: str, function: Callable[..., object], field: Field, prefix: str) -> UserFormula:
    """Calls the function once. No port's name starts with the prefix of the generated names."""
    recording = Recording(field)
    inputs: dict[str, Expr] = {}
    kinds: dict[str, PortKind] = {}
    positional: list[object] = []
    named: dict[str, object] = {}
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            raise FormulaError(f"{name} takes {parameter}, but C needs each parameter named")
        is_condition = _is_condition(parameter, function)
        if parameter.default is not parameter.empty and not is_condition:
            argument = parameter.default
        else:
            port = _port("in", parameter.name, len(inputs), prefix)
            inputs[port], kinds[port] = variable(port), "lanes" if is_condition else "limbs"
            argument = stand_in(Condition if is_condition else Value, recording, inputs[port])
        if parameter.kind is parameter.KEYWORD_ONLY:
            named[parameter.name] = argument
        else:
            positional.append(argument)
    outputs = _outputs(name, function(*positional, **named), recording, prefix)
    formula = Formula(name, inputs, outputs, kinds | dict.fromkeys(outputs, "limbs"))
    _check_size(formula, field)
    text = inspect.cleandoc(function.__doc__ or "") if hasattr(function, "__name__") else ""
    return UserFormula(formula, text.partition("\n\n")[0])


def _is_condition(parameter: inspect.Parameter, function: Callable[..., object]) -> bool:
    """An annotation may be text, which names something that only a type checker imports."""
    mark = parameter.annotation
    if isinstance(mark, str):
        text = mark.strip("'\"")
        mark = getattr(inspect.unwrap(function), "__globals__", {}).get(text)
        return mark is Condition or text.rpartition(".")[2] == Condition.__name__
    return mark is Condition


def _port(side: str, name: str, index: int, prefix: str) -> str:
    """No keyword, macro or generated local starts with `in_` or `out_`."""
    port = f"{side}_{name}"
    is_safe = _PLAIN_NAME.fullmatch(name) and not port.startswith(f"{prefix}_")
    return port if is_safe else f"{side}{index}"


def _outputs(name: str, returned: object, recording: Recording, prefix: str) -> dict[str, Expr]:
    outputs: dict[str, Expr] = {}
    for index, (path, result) in enumerate(_flattened(returned, ())):
        if isinstance(result, bool) or not isinstance(result, Value | int):
            what = "None" if result is None else f"a {type(result).__name__}"
            raise FormulaError(
                f"{name} returns {what}: a formula returns field values or integers, "
                "alone or in a tuple, a list, a dict, a NamedTuple or a dataclass"
            )
        port = _port("out", "_".join(path), index, prefix) if path else "out"
        outputs[f"out{index}" if port in outputs else port] = node_of(result, recording)
    if not outputs:
        raise FormulaError(f"{name} returns no result")
    return outputs


def _flattened(x: object, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], object]]:
    """Each result in order, with the keys that lead to it."""
    keys: Sequence[object]
    if isinstance(x, Mapping):
        keys, members = list(x), list(x.values())
    elif isinstance(x, tuple | list):
        keys, members = getattr(x, "_fields", range(len(x))), list(x)
    elif dataclasses.is_dataclass(x):
        keys = [each.name for each in dataclasses.fields(x)]
        members = [getattr(x, str(key)) for key in keys]
    else:
        yield path, x
        return
    for key, member in zip(keys, members, strict=True):
        yield from _flattened(member, (*path, str(key)))


def _check_size(formula: Formula, field: Field) -> None:
    conditions = sum(kind == "lanes" for kind in formula.kinds.values())
    for count, limit, what in (
        (len(formula.kinds), MAX_PORTS, "parameters and results"),
        (conditions, MAX_CONDITIONS, "conditions"),
        (formula.count("mul"), max_products(field), f"products of {field.bits} bits"),
        (formula.count(), MAX_OPERATIONS, "operations"),
    ):
        if count > limit:
            raise FormulaError(
                f"{formula.name} is too large: it has {count:,} {what}, and the limit is {limit}; "
                "split it into functions that C calls in turn"
            )
