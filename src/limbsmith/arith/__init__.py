"""Field arithmetic on limbs: layouts, products, folds, carry chains, codecs and exponentiation."""
