"""Benchmarks against other libraries. Run them through `make bench`, `make demo` and `make model`."""
