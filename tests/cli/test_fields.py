import json

from limbsmith.fields.parser import parse_any, parse_modulus
from support.tools import limbsmith


def test_every_listed_name_and_spelling_reads_back_as_its_prime():
    entries = json.loads(limbsmith("fields", "--json").stdout)
    assert {"Curve25519", "P-256", "BLS12-381-scalar"} <= {entry["name"] for entry in entries}
    for entry in (entry for entry in entries if entry["kind"] == "prime"):
        prime = int(entry["modulus"])
        assert prime.bit_length() == entry["bits"]
        for text in (entry["name"], entry["spelling"], *entry["aliases"]):
            assert parse_modulus(text) == prime


def test_every_listed_binary_field_and_ring_reads_back():
    entries = json.loads(limbsmith("fields", "--json").stdout)
    others = {entry["name"]: entry for entry in entries if entry["kind"] != "prime"}
    assert (others["AES"]["kind"], others["AES"]["modulus"]) == ("binary", str(0x11B))
    assert (others["sntrup761"]["kind"], others["sntrup761"]["modulus"]) == ("ring", "4591")
    for entry in others.values():
        for text in (entry["name"], entry["spelling"], *entry["aliases"]):
            assert str(parse_any(text)) == entry["spelling"]


def test_the_table_shows_size_prime_and_other_names():
    done = limbsmith("fields")
    assert (done.returncode, done.stderr) == (0, "")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "P-521 521 2^521 - 1 secp521r1" in rows
    assert "sntrup761 GF(4591)[x]/(x^761 - x - 1) sntrup4591761" in rows
