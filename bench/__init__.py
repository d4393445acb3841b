"""Benchmarks against other libraries. Run them by `make bench`, `make demo` and `make model`."""
