"""The intermediate representation: Programs of word operations, and Routines that call them."""
