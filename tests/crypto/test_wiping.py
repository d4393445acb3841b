"""A child uses a secret, wipes its own copy, and shows us its heap."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/self")

CHILD = """
import sys
from limbsmith.crypto import ed25519, poly1305, wipe, x25519

secret = bytearray(32)
sys.stdin.buffer.raw.readinto(secret)
# Making these beforehand keeps them from landing on what the call has freed.
memory, maps, out = open("/proc/self/mem", "rb", 0), open("/proc/self/maps"), sys.stdout.buffer
room = memoryview(bytearray(1 << 16))
areas = [line.split() for line in maps]
areas = [a[0].split("-") for a in areas if a[1] == "rw-p" and a[5:] in ([], ["[heap]"])]
blocks = [at for a, b in areas for at in range(int(a, 16), int(b, 16), 4096)]
page = room[:4096]
{}
wipe(secret)
for at in blocks:
    memory.seek(at)
    memory.readinto(page)
    out.write(page)
"""


def is_left_behind(statement, secret):
    command = [sys.executable, "-c", CHILD.format(statement)]
    heap = subprocess.run(command, input=secret, capture_output=True, check=True).stdout
    # An allocator writes over the start of what is freed.
    return secret[16:] in heap


def test_the_search_finds_a_freed_copy(draw):
    assert is_left_behind("copy = secret * 20; del copy", draw(32))


@pytest.mark.parametrize(
    "statement",
    [
        "x25519.public(secret)",
        "x25519.public_batch([secret] * 70); x25519.public_batch(secret)",
        "key = ed25519.SigningKey(secret); key.sign(secret); del key",
        "poly1305.Poly1305(secret).copy()",
        "stream = poly1305.Poly1305(secret); stream.update(b'a'); stream.finalize()",
    ],
)
def test_no_copy_of_a_secret_is_left(statement, draw):
    assert not is_left_behind(statement, draw(32))
