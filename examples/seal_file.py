"""Public-key encryption of a file: sntrup761, then ChaCha20-Poly1305.

    python examples/seal_file.py keys PUBLIC SECRET
    python examples/seal_file.py seal PUBLIC IN OUT
    python examples/seal_file.py open SECRET IN OUT

A sealed file is the encapsulation of a fresh key, and then chunks under that key. Each chunk's
nonce holds its number and whether it is the last, so none can be moved or cut off unnoticed: the
STREAM of Hoang, Reyhanitabar, Rogaway and Vizar. Anyone can seal a file; it does not say who did.
"""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import BinaryIO

from limbsmith.crypto import chacha20poly1305, sntrup761

CHUNK, TAG, ENCAPSULATION = 1 << 16, 16, 1039


def chunks(source: BinaryIO, size: int, key: bytes, apply: Callable[..., bytes]) -> Iterator[bytes]:
    """The last chunk is the first that is short, and may be empty."""
    for number in count():
        chunk = source.read(size)
        is_last = len(chunk) < size
        yield apply(chunk, b"", number.to_bytes(11, "little") + bytes([is_last]), key)
        if is_last:
            return


def sealed(public: bytes, source: BinaryIO) -> Iterator[bytes]:
    encapsulation, key = sntrup761.encapsulate(public)
    yield encapsulation
    yield from chunks(source, CHUNK, key, chacha20poly1305.encrypt)


def opened(secret: bytes, source: BinaryIO) -> Iterator[bytes]:
    key = sntrup761.decapsulate(source.read(ENCAPSULATION), secret)
    yield from chunks(source, CHUNK + TAG, key, chacha20poly1305.decrypt)


def create(path: str, parts: Iterable[bytes]) -> None:
    """It replaces no file, is for its owner alone, and is removed again on any failure."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        try:
            file.writelines(parts)
            file.flush()
        except BaseException:
            Path(path).unlink()
            raise


def main(arguments: list[str]) -> None:
    match arguments:
        case ["keys", public_path, secret_path]:
            public, secret = sntrup761.keypair()
            create(secret_path, [secret])
            create(public_path, [public])
        case ["seal" | "open" as action, key_path, source_path, output_path]:
            transform, key = sealed if action == "seal" else opened, Path(key_path).read_bytes()
            with Path(source_path).open("rb") as source:
                create(output_path, transform(key, source))
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError) as error:
        sys.exit(f"seal_file: {error}")
