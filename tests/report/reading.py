"""Reading a report back, as a browser or a spreadsheet would."""

import csv
from html.parser import HTMLParser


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
