"""The back end for MIPS32: instructions, then registers, then their order on the 4Km."""
