"""ChaCha20-Poly1305 (RFC 8439), with keys of 32 bytes and nonces of 12. A nonce must NEVER repeat
under one key: a repeat reveals the XOR of the two messages, and lets anyone forge."""

from limbsmith.crypto._native import chacha20poly1305 as _native

__all__ = ["KEY_BYTES", "MAX_MESSAGE_BYTES", "NONCE_BYTES", "TAG_BYTES", "decrypt", "encrypt"]

KEY_BYTES = _native.KEY_BYTES
MAX_MESSAGE_BYTES = _native.MAX_MESSAGE_BYTES
NONCE_BYTES = _native.NONCE_BYTES
TAG_BYTES = _native.TAG_BYTES

encrypt = _native.encrypt
decrypt = _native.decrypt
