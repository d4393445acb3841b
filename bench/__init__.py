"""Benchmarks and models. `make bench`, `make model` and `make demo` run them.

Each module here is a command, `python -m bench.NAME`, except for the two that build contestants.
A benchmark goes through these in order:

    ours.py, peers.py   build the library and its peers, from shims/ and crates/
    racing/             checks their answers, and times them by turns
    bound/              counts what our call executes, and models the least time that it can take
    figures/            prints and records the tables, and makes the manual's page and charts

multipliers/ holds the contestants that are generated on the spot, and models/ the tools that stand
in for hardware that is not at hand.
"""
