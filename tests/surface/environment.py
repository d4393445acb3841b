"""The environment variables that the shipped code reads."""

import ast
import re

SHIPPED = ("src", "lib/src", "provider")
_READERS = ("os.environ.get", "os.getenv", "environ.get", "getenv")
_VARIABLE = re.compile(r"_?[A-Z][A-Z0-9_]+")


def items(folders):
    names = set()
    for path in (path for folder in folders for path in folder.rglob("*")):
        if path.suffix in (".c", ".h"):
            names |= set(re.findall(r'getenv\("(\w+)"\)', path.read_text()))
        elif path.suffix == ".py" and re.search("environ|getenv", text := path.read_text()):
            names |= set(_read_by(ast.parse(text)))
    return dict.fromkeys(names, "")


def _read_by(tree):
    """Where a name is not spelled at the call, it may be any of the module's that look like one."""
    nodes = list(ast.walk(tree))
    keys = [x.args[0] for x in nodes if isinstance(x, ast.Call) and ast.unparse(x.func) in _READERS]
    lookups = (x for x in nodes if isinstance(x, ast.Subscript) and isinstance(x.ctx, ast.Load))
    keys += [x.slice for x in lookups if ast.unparse(x.value).endswith("environ")]
    constants = keys if all(isinstance(key, ast.Constant) for key in keys) else nodes
    texts = (str(x.value) for x in constants if isinstance(x, ast.Constant))
    return filter(_VARIABLE.fullmatch, texts)
