"""Ladders and group laws as loops, which lib/kernels.toml names as `module.function`."""
