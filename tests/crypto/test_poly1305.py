import copy
import pickle

import pytest
from cryptography.hazmat.primitives.poly1305 import Poly1305

from limbsmith.crypto import poly1305

KEY = bytes(range(32))


def test_pieces_give_the_tag_of_the_whole(draw):
    stream, message = poly1305.Poly1305(key=KEY), b""
    for size in (0, 1, 15, 16, 17, 1000, 0, 16383, 16384, 3):
        stream.update(message=(piece := draw(size)))
        message += piece
        tag = Poly1305.generate_tag(KEY, message)
        assert stream.copy().finalize() == poly1305.mac(message, KEY) == tag
    stream.verify(tag)


@pytest.mark.parametrize("duplicate", [poly1305.Poly1305.copy, copy.copy, copy.deepcopy])
def test_a_copy_goes_its_own_way(duplicate):
    first = poly1305.Poly1305(KEY)
    first.update(b"a")
    second = duplicate(first)
    first.update(b"b")
    assert first.finalize() == Poly1305.generate_tag(KEY, b"ab")
    assert second.finalize() == Poly1305.generate_tag(KEY, b"a")


@pytest.mark.parametrize("position", range(16))
def test_a_wrong_tag_is_refused_and_ends_the_stream(position):
    stream, tag = poly1305.Poly1305(KEY), bytearray(Poly1305.generate_tag(KEY, b""))
    tag[position] ^= 1
    with pytest.raises(ValueError, match="the tag is wrong"):
        stream.verify(tag)
    for call in (
        stream.finalize,
        stream.copy,
        lambda: stream.update(b""),
        lambda: stream.verify(tag),
    ):
        with pytest.raises(ValueError, match="finished"):
            call()


def test_bad_input_loses_nothing():
    stream = poly1305.Poly1305(KEY)
    with pytest.raises(TypeError, match="not str"):
        stream.update("text")
    with pytest.raises(ValueError, match="tag must be 16 bytes, not 15"):
        stream.verify(bytes(15))
    with pytest.raises(TypeError, match="cannot pickle"):
        pickle.dumps(stream)
    assert stream.finalize() == Poly1305.generate_tag(KEY, b"")
