"""Products in fields and rings, ours and the peers', and the loops that time them."""
