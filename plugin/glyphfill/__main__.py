"""For launchers that run a module, as `accelerate launch` does."""

from glyphfill.cli import main

if __name__ == "__main__":
    main()
