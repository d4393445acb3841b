"""The limbsmith C library, from Python. Importing this loads nothing of the generator."""

from limbsmith.crypto import x25519
from limbsmith.crypto._library import target, version

__all__ = ["target", "version", "x25519"]
