"""`python -m limbsmith` is the `limbsmith` command."""

from limbsmith.cli.app import main

main()
