"""A cycle-accurate MIPS32 4Km core, with the multiplier of the instruction-set extension."""
