"""Formulas over field values, which know nothing of limbs, and their lowering to Programs."""
