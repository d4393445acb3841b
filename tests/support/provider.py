"""Runs OpenSSL's programs with the provider and without it, and builds it with planted faults."""

import os
import re
import subprocess

from support.tools import ROOT, run, tool

WITHOUT = {"OPENSSL_CONF": os.devnull}
SANITIZERS = ("-g", "-fsanitize=address,undefined", "-fno-sanitize-recover=all")
_FAULTS = ROOT / "tests/provider/faults.c"


def configured(configuration, module):
    return {
        "OPENSSL_CONF": str(configuration),
        "OPENSSL_MODULES": str(module.parent),
        "LIMBSMITH_TRACE": "1",
    }


def attempt(environment, *command, given=b"", cwd=None):
    return subprocess.run(
        list(map(str, command)),
        env={**os.environ, **environment},
        input=given,
        cwd=cwd,
        capture_output=True,
        timeout=120,
        check=False,
    )


def openssl(environment, words, cwd=None):
    """It must succeed."""
    done = attempt(environment, tool("openssl"), *words.split(), cwd=cwd)
    assert done.returncode == 0, f"{words}: {done.stderr.decode()}"
    return done


def traced(errors):
    """The operations that the provider says it ran."""
    return set(re.findall(r"limbsmith: (\S+ \w+) \(", errors.decode()))


def build_faulty(prefix, folder, *inputs):
    """The environment for a module from these sources, objects and flags. $FAULT plants one."""
    module = folder / "limbsmith.so"
    wrapped = re.findall(r"^AROUND\((\w+)\)", _FAULTS.read_text(), re.MULTILINE)
    run(
        tool("cc"),
        *("-shared", "-fPIC", f"-I{ROOT}/lib/include", f"-I{ROOT}/lib/src", "-o", module),
        *(_FAULTS, *inputs, prefix / "lib/liblimbsmith.a", "-lcrypto"),
        *(f"-Wl,--wrap=limbsmith_{name}" for name in wrapped),
        f"-Wl,--version-script={ROOT}/provider/exports.map",
    )
    template = (ROOT / "provider/limbsmith.cnf.in").read_text()
    (folder / "limbsmith.cnf").write_text(template.replace("@module@", str(module)))
    return configured(folder / "limbsmith.cnf", module)
