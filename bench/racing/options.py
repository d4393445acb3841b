"""Reads a benchmark's command line."""

import argparse
import os


def parser_for(description: str | None, seconds: float) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--seconds",
        type=float,
        default=os.environ.get("BENCH_SECONDS", seconds),
        help=f"of timing, in all (default: $BENCH_SECONDS, or else {seconds})",
    )
    return parser


def seconds_to_run(description: str | None, default: float) -> float:
    """For a benchmark that has no other option."""
    return float(parser_for(description, default).parse_args().seconds)
