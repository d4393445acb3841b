"""The limbsmith C library, from Python. Importing this loads nothing of the generator."""

from limbsmith.crypto import ed25519, x25519
from limbsmith.crypto._library import target, version

__all__ = ["ed25519", "target", "version", "x25519"]
