"""Runs the library's benchmarks, or those named, one after another."""

import argparse
import os
import subprocess
import sys

from bench.figures.record import PRIMITIVES, RECORDED
from bench.publish import publish


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="of a script in bench/")
    parser.add_argument("--seconds", type=float, help="of timing in each (default: 20 to 30)")
    parser.add_argument("--publish", action="store_true", help="then put the results in docs/")
    options, failed, fresh = parser.parse_args(), [], []
    if options.seconds is not None:
        os.environ["BENCH_SECONDS"] = str(options.seconds)
    for name in options.names or (*PRIMITIVES, "python", "provider"):
        print(f"\n$ python -m bench.{name}", flush=True)
        file = RECORDED / f"{name}.json"
        file.unlink(missing_ok=True)
        # Each has a process of its own, since timing pins it to one core.
        if subprocess.run([sys.executable, "-m", f"bench.{name}"], check=False).returncode:
            failed.append(name)
        elif file.exists():
            fresh.append(file)
    if options.publish:
        publish(fresh)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
