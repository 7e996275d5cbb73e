"""Files that ship beside the code: the workflow, its profiles and the example for `init`."""

from pathlib import Path


def bundled(relative: str) -> Path:
    """A checkout comes first, since an editable install leaves a frozen copy in the package."""
    package = Path(__file__).resolve().parents[1]
    checkout = package.parents[1]
    in_checkout = package.parent.name == "src" and (checkout / "Snakefile").is_file()
    return (checkout if in_checkout else package / "bundled") / relative


SNAKEFILE = str(bundled("Snakefile"))
