"""What users ask for: generate, explain, tune or check a field; regenerate the library."""
