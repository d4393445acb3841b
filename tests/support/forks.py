"""Runs the command in a fork of a process that has imported it, and has done nothing else.

Importing the generator takes longer than most commands do. Each run still has a process, streams
and an exit status of its own.
"""

import multiprocessing
import os
import pkgutil
import runpy
import sys
import tempfile
from functools import cache
from pathlib import Path
from subprocess import CompletedProcess

from limbsmith import cli, workflows

_STREAMS = {1: "stdout", 2: "stderr"}


@cache
def _context():
    context = multiprocessing.get_context("forkserver")
    modules = (pkgutil.iter_modules(p.__path__, f"{p.__name__}.") for p in (cli, workflows))
    context.set_forkserver_preload([module.name for each in modules for module in each])
    return context


def _command(arguments, cwd, environment, folder):
    for descriptor, name in _STREAMS.items():
        os.dup2(os.open(folder / name, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module("limbsmith", run_name="__main__")


def forked(arguments, cwd=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        given = (arguments, cwd or Path.cwd(), dict(os.environ), folder)
        process = _context().Process(target=_command, args=given)
        process.start()
        process.join()
        printed = ((folder / stream).read_text() for stream in _STREAMS.values())
        return CompletedProcess(arguments, process.exitcode, *printed)
