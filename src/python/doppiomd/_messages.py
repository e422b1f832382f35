"""What Doppio has to tell, apart from errors and warnings."""

from typing import TextIO


def say(text: str, file: TextIO | None = None) -> None:
    """Logs at the level INFO, or prints as long as the script has not chosen what is logged."""
    import logging  # only here, since it would slow the import of Doppio

    logger = logging.getLogger("doppiomd")
    if logger.isEnabledFor(logging.INFO) and logger.hasHandlers():
        logger.info("%s", text, stacklevel=2)
    elif logger.level <= logging.INFO:
        print(text, file=file, flush=True)
