"""Proofs about binary fields. They share no logic with `arith.binary`."""
