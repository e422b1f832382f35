"""`python -m doppiomd` is the `doppio` command."""

from doppiomd._cli import main

if __name__ == "__main__":
    main()
