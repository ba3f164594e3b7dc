"""`python -m flamesmith`, the same as the `flamesmith` command."""

from flamesmith.cli.main import main

if __name__ == "__main__":
    main()
