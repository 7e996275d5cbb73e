import pytest

from deadheat.core.measures import Analysis
from deadheat.report.folder import replace_files
from deadheat.report.write import report_files
from deadheat.stats.analyse import analyse
from tests.report import synthetic


@pytest.fixture(scope="session")
def hostile_report(tmp_path_factory):
    """An experiment in which every name would do harm if it were taken for code."""
    gaps = {name: (200, 2 + place) for place, name in enumerate(synthetic.HOSTILE)}
    found = synthetic.evidence(gaps, classes=["../<i>50%"], crashes=["NA"])
    for table in (found.runs, found.instances):
        table["instance"] = table["instance"].replace({"i00": "@SUM($x^$)", "i01": "</style>"})
    folder = tmp_path_factory.mktemp("hostile") / "report"
    replace_files(folder, report_files(analyse(found, Analysis()), synthetic.record(found)))
    return folder
