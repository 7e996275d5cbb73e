import base64
import io
import os
import shutil
import subprocess
from dataclasses import replace

import pytest
from PIL import Image

from deadheat.core.measures import Analysis
from deadheat.report.page import MOST_FAILURES, page
from deadheat.report.tables.standings import standings
from deadheat.report.view import class_views
from deadheat.stats.analyse import analyse
from tests.report import synthetic
from tests.report.reading import Page, page_in


def open_in_chromium(path, profile):
    """The page as the browser built it, and what it logged on the page's console."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--enable-logging=stderr",
        "--dump-dom",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    command = [chromium, *flags, offline, f"--user-data-dir={profile}", path.as_uri()]
    done = subprocess.run(command, capture_output=True, check=True, encoding="utf-8", timeout=120)
    return Page(done.stdout), [line for line in done.stderr.splitlines() if ":CONSOLE" in line]


def test_chromium_loads_the_page_with_no_error_and_no_request(hostile_report, tmp_path):
    """The page's own policy forbids every request, and Chromium logs any that is tried."""
    shown, console = open_in_chromium(hostile_report / "report.html", tmp_path / "profile")
    assert console == []
    assert "As configured, <b> beats the other 4 algorithms." in shown.text

    html = (hostile_report / "report.html").read_text(encoding="utf-8")
    (tmp_path / "asks.html").write_text(html + '<img src="other.png">', encoding="utf-8")
    _, console = open_in_chromium(tmp_path / "asks.html", tmp_path / "profile")
    assert "other.png" in console[0]


def test_every_image_is_inside_and_every_link_leads_somewhere(hostile_report):
    shown = page_in(hostile_report)
    sources = shown.values("src")
    assert len(sources) == len(list(hostile_report.glob("figures/*.png"))) > 0
    for source in sources:
        Image.open(
            io.BytesIO(base64.b64decode(source.removeprefix("data:image/png;base64,")))
        ).load()
    for link in set(shown.values("href")) - {"data:,"}:
        assert link[1:] in shown.values("id") or (hostile_report / link).is_file()


def test_a_failed_run_has_its_output_and_a_line_to_replay_it(hostile_report):
    text = page_in(hostile_report).text
    assert "Failed test runs of NA: 4 crashed." in text
    assert "Segmentation fault" in text
    assert "deadheat replay made-up.yaml r000110" in text


def test_the_tuning_is_shown(hostile_report):
    text = page_in(hostile_report).text
    assert "deadheat solve --solver tabu --set tenure=10 --set aspiration=on" in text
    assert "At the edge of its range: tenure." in text
    assert "0.400%" in text


def test_the_strips_end_as_the_headline_does():
    found = synthetic.evidence({"a": (9, 1), "b": (9, 5)})
    comparison = analyse(found, Analysis())
    no_verdict_over_time = replace(comparison, curves=comparison.curves.assign(wins=0, losses=0))
    strips = [line.strip for line in standings(class_views(no_verdict_over_time)[0])]
    states = [[state for state, _ in strip] for strip in strips]
    assert states == [["unbeaten", "leads"], ["unbeaten", "beaten"]]


def text_of(found, **changes):
    provenance = (record := synthetic.record(found)).provenance
    changes = {name: change(getattr(provenance, name)) for name, change in changes.items()}
    views = class_views(analyse(found, Analysis()))
    return Page(
        page(views, replace(record, provenance=replace(provenance, **changes)), [], [])
    ).text


def test_the_audit_says_what_was_taken_on_trust():
    found = synthetic.evidence({"a": (9, 1), "b": (9, 2)})
    found.runs.loc[found.runs["algorithm"] == "b", "checked"] = False
    found.runs.loc[:5, "cpu_model"] = "Other CPU"
    text = text_of(
        found,
        classes=lambda old: (replace(old[0], copies={"y.dat": "x.dat"}),),
        algorithms=lambda old: (
            replace(old[0], knowledge=("tenure fixed at 3",)),
            replace(old[1], kind="target-runner"),
        ),
    )
    assert "Unchecked: the cost is the solver's own word in 36 runs of b." in text
    assert "Test runs on Other CPU: 6 of a." in text
    assert "y.dat repeats x.dat" in text
    assert "The budget of b was measured but not enforced." in text
    assert "Domain knowledge for a: tenure fixed at 3." in text


def test_a_rare_failure_is_listed_among_a_flood_of_others():
    found = synthetic.evidence({"a": (9, 1), "b": (9, 2)}, crashes=["a"])
    text = text_of(
        found,
        failures=lambda old: (*old * MOST_FAILURES, replace(old[0], algorithm="b", reason="rare")),
    )
    assert "rare" in text
    assert text.count("deadheat replay") == MOST_FAILURES
    assert "tables/failures.csv has all" in text


def test_the_methods_say_what_was_recorded():
    text = text_of(synthetic.evidence({"a": (9, 1), "b": (9, 2)}, repeats=5, runs=2))
    for fact in [
        "had 10 training and 12 test instances",
        "a budget of 1 s of CPU time, on Made-up CPU",
        "tuned a and b with iterated-race, 5 times independently, allowing every tuning 60 runs",
        "had 2 runs on each test instance",
        "The reference is the proven optimum.",
        "instances and repeated tunings are crossed",
    ]:
        assert fact in text
