"""What users ask for: generate a field, explain a plan, regenerate the library's kernels."""
