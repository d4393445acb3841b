"""Ed25519: published answers, and calls to time."""

from functools import partial

from limbsmith.crypto import ed25519
from limbsmith.crypto._probes import Timed

# RFC 8032, section 7.1: seed, public key, message, signature.
ED25519 = [
    [bytes.fromhex(text) for text in row]
    for row in (
        (
            "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60",
            "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
            "",
            "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
            "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
        ),
        (
            "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb",
            "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
            "72",
            "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
            "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
        ),
        (
            "c5aa8df43f9f837bedb7442f31dcb7b166d38535076f094b85ce3a2e0b4458f7",
            "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
            "af82",
            "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
            "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
        ),
    )
]


def _accepts(signature: bytes, message: bytes, public: bytes) -> bool:
    try:
        ed25519.verify(signature, message, public)
    except ed25519.InvalidSignatureError:
        return False
    return True


def check() -> dict[str, bool]:
    return {
        "ed25519_keypair_from_seed": all(
            ed25519.SigningKey(seed).public == pub for seed, pub, _, _ in ED25519
        ),
        "ed25519_sign": all(
            ed25519.SigningKey(seed).sign(message) == sig for seed, _, message, sig in ED25519
        ),
        "ed25519_verify": all(
            _accepts(sig, message, pub) and not _accepts(sig, message + b"\0", pub)
            for _, pub, message, sig in ED25519
        ),
    }


def timed() -> Timed:
    seed, pub, message, sig = ED25519[-1]
    return {
        "ed25519_sign": (partial(ed25519.SigningKey(seed).sign, message), 1),
        "ed25519_verify": (partial(ed25519.verify, sig, message, pub), 1),
    }
