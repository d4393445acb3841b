"""Poly1305 (RFC 8439). A key of 32 bytes authenticates ONE message: two tags under the same key let
anyone forge more."""

from limbsmith.crypto._native import Poly1305
from limbsmith.crypto._native import poly1305 as _native

__all__ = ["KEY_BYTES", "TAG_BYTES", "Poly1305", "mac", "verify"]

KEY_BYTES = _native.KEY_BYTES
TAG_BYTES = _native.TAG_BYTES

mac = _native.mac
verify = _native.verify
