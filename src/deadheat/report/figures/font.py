"""The figures' font: DejaVu Sans, with a small copy in front of it for the usual characters.

matplotlib embeds a font in a PDF by cutting down the whole file each time. With all of DejaVu Sans,
that takes longer than everything else about a figure.
"""

import io
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.font_manager import FontEntry, findfont, fontManager

from deadheat.core.files import write_file

WHOLE = "DejaVu Sans"
BOLD_TYPE: dict[str, Any] = {"family": WHOLE, "weight": "bold"}
_SMALL = "deadheat sans"
_USUAL = "".join(map(chr, range(32, 127))) + "\u00a0µ×−–…∞±⁰¹²³⁴⁵⁶⁷⁸⁹⁻"


def families() -> list[str]:
    """In the order in which a character is looked for."""
    path = Path(matplotlib.get_cachedir(), f"deadheat-{matplotlib.__version__}.ttf")
    if not path.exists():
        write_file(path, _small_copy())
    entry = FontEntry(fname=str(path), name=_SMALL, size="scalable")
    if entry not in fontManager.ttflist:
        fontManager.ttflist.append(entry)
    return [_SMALL, WHOLE]


def _small_copy() -> bytes:
    from fontTools import subset

    options = subset.Options(legacy_kern=True, notdef_outline=True)
    options.drop_tables += ["FFTM", "MATH", "GSUB", "GPOS", "GDEF"]
    cutter, content = subset.Subsetter(options), io.BytesIO()
    cutter.populate(text=_USUAL)
    with subset.load_font(findfont(WHOLE), options) as font:
        cutter.subset(font)
        font.save(content)
    return content.getvalue()
