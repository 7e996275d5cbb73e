"""Reading a report back, as a browser or a spreadsheet would."""

import csv
import shutil
import subprocess
from html.parser import HTMLParser

import pytest


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self._words = [], []
        self.feed(html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._words.append(data)

    def values(self, attribute):
        return [found[attribute] for _, found in self.elements if attribute in found]


def page_in(folder):
    return Page((folder / "report.html").read_text(encoding="utf-8"))


def table_in(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def text_of(pdf, option="-layout"):
    command = [program("pdftotext"), option, pdf, "-"]
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def compile_latex(folder, body, preamble=r"\documentclass{article}\usepackage{graphicx}"):
    (folder / "paper.tex").write_text(rf"{preamble}\begin{{document}}{body}\end{{document}}")
    command = [program("pdflatex"), "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
