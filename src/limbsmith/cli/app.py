"""The `limbsmith` command, and its exit statuses: 0 done, 2 bad input, 1 anything else."""

import io
import os
import sys
from collections.abc import Sequence

from limbsmith.errors import InputError, LimbsmithError
from limbsmith.plan.garbage import collect_seldom

# As a shell reports a program that Ctrl-C ended.
_INTERRUPTED = 130


def main() -> None:
    collect_seldom()
    # A path may hold characters that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    try:
        _flush()
    except OSError:
        # Python would try once more as it exits, and print a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def run(words: Sequence[str]) -> int:
    """Gives the exit status."""
    try:
        # Here, so that Ctrl-C is handled from the first moment.
        from limbsmith.cli.dispatch import dispatch

        status = dispatch(words)
        _flush()
    except KeyboardInterrupt:
        print("limbsmith: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        return 1
    except (LimbsmithError, OSError) as error:
        print(f"limbsmith: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return status


def _flush() -> None:
    if sys.stdout:
        sys.stdout.flush()
