"""Natural sorting of names, in which 2 comes before 10."""

import re


def natural(name: object) -> tuple[str, str]:
    """A sort key that puts tai20a before tai100a."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), str(name)), str(name)
