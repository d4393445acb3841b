"""`limbsmith.compile`: a generated field as a Python object, and the cache behind it."""
