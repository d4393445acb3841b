"""The prover. It trusts nothing that a builder says, and refuses whatever it cannot decide."""
