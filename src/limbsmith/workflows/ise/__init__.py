"""The study of the MIPS32 extension: generates, compiles, simulates and checks every figure."""
