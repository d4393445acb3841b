"""What users ask for, where the field is a ring GF(q)[x]/(f)."""
