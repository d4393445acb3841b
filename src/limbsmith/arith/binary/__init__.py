"""Binary fields GF(2^m): polynomials in words, their products and their reductions."""
