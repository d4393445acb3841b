"""Tools that stand in for hardware: qemu with llvm-mca, and yosys."""
