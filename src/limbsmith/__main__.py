"""`python -m limbsmith` is the `limbsmith` command."""

from limbsmith.cli.app import main

if __name__ == "__main__":
    main()
