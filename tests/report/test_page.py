import json
import re
from collections import Counter
from html.parser import HTMLParser

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.datasets import load_iris

from knn_hw import Design, InputError, Model
from knn_hw.cli import main
from knn_hw.report.decision_map import decision_map
from knn_hw.report.notebook import design_html, model_html
from knn_hw.report.page import write_report
from tests import oracle
from tests.hard_data import KINDS, hard_case

X, Y = load_iris(return_X_y=True)


class Page(HTMLParser):
    """The tags and text of a page, and the cells of each table row under the last id before it."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.rows = set(), [], "", {}
        self._id = self._cells = None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs
        self._id = dict(attrs).get("id", self._id)
        if tag == "tr":
            self._cells = []
            self.rows.setdefault(self._id, []).append(self._cells)
        if tag in ("td", "th"):
            self._cells.append("")

    def handle_endtag(self, tag):
        if tag == "tr":
            self._cells = None

    def handle_data(self, data):
        self.text += data
        if self._cells:
            self._cells[-1] += data.strip()


def report(folder, design, *queries, target="python"):
    design.write(folder, [target])
    return Page(write_report(folder, *queries).read_text(encoding="utf-8"))


def test_without_queries_each_row_is_classified_by_the_others(tmp_path):
    page, rows, y = report(tmp_path, Design(Model(X, Y, 3))), X.tolist(), Y.tolist()
    pairs = Counter(
        (y[i], oracle.classify(rows[:i] + rows[i + 1 :], y[:i] + y[i + 1 :], rows[i], 3)[0])
        for i in range(150)
    )
    assert page.rows["accuracy"][1:] == [
        [str(truth), *(str(pairs[truth, answer] or "") for answer in range(3))]
        for truth in range(3)
    ]
    assert f"{sum(pairs[c, c] for c in range(3)) / 150:.2%} in floating point" in page.text
    assert "hardware" not in page.rows and "has not been verified" in page.text


def test_queries_give_accuracy_near_ties_and_agreement(tmp_path):
    design = Design(Model([[0.0], [1.0], [10.0]], ["a", "b", "b"], 1), "Q8.4")
    page = report(tmp_path, design, [[0.1], [0.51], [0.55], [900]], ["a", "b", "c", "b"])
    assert "75.00% in floating point and 50.00% in Q8.4" in page.text
    assert page.rows["accuracy"][-1] == ["(unknown label)", "", "1"]
    assert page.rows["near-ties"][1:] == [
        ["2", "1", "b", "0", "a", "0.02", "b (1)", "a (1)"],
        ["3", "1", "b", "0", "a", "0.1", "b (1)", "b (1)"],
    ]
    assert "on 1 of 4 queries" in page.text and "saturates the format (here 1)" in page.text
    # With 1 to 3 bits 0.51 and 0.55 both round to the tie at 0.5; with 4 or 5, only 0.51 does.
    points = re.findall(r"(\d+)%(\d)\n", page.text)
    assert [int(share) for share, _ in points] == [100, 50, 50, 50, 75, 75, 100, 100, 100]


@pytest.mark.parametrize("arch", ["combinational", "pipelined", "scan", "indexed"])
def test_shows_the_hardware_and_the_last_results(tmp_path, arch):
    design = Design(Model(X[::15, 2:], Y[::15], 3), "Q4.4", arch)
    page = report(tmp_path, design, target="verilog")
    assert ["u", "in", "16"] in page.rows["ports"]
    assert ("Box sweep" in page.text) == (arch == "indexed")
    assert page.rows["resources"][1][2] == "-" and int(
        page.rows["resources"][1][1].replace(",", "")
    )

    check = {"target": "verilog", "tool": "icarus", "status": "FAILED", "detail": "sample 3"}
    results = {
        "synth": {"device": "ice40-up5k", "lut4": 6000, "fmax_mhz": 41.25},
        "verify": {"passed": False, "checks": [check | {"samples": 90, "mismatches": 2}]},
    }
    for name, result in results.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(result))
    page = Page(write_report(tmp_path).read_text(encoding="utf-8"))
    assert page.rows["resources"][1][2:] == ["6,000", "5,280", "does not fit"]
    assert "41.2 MHz" in page.text
    assert page.rows["verify"][1] == ["verilog", "icarus", "90", "2", "FAILED", "sample 3"]


def test_users_text_stays_text_and_the_page_stands_alone(tmp_path):
    texts = ["<script>alert(1)</script>", '"><img src=x onerror=y>', "</svg>{{ 1 }} &amp; 猫"]
    design = Design(Model(np.eye(3), texts, 1, feature_names=texts))
    for page in report(tmp_path, design), Page(model_html(design.model)), Page(design_html(design)):
        assert all(text in page.text for text in texts)
        assert not page.tags & {"script", "img", "link"}
        assert all(v.startswith("#") for name, v in page.attributes if name in ("href", "src"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_any_data_gets_a_page(tmp_path, kind):
    rng = np.random.default_rng(0)
    n_rows, n_features = [(30, 3), (1, 1), (60, 2)][KINDS.index(kind) % 3]
    rows, samples = hard_case(kind, rng, n_rows, n_features)
    page = report(tmp_path, Design(Model(rows, np.arange(n_rows) % 50)), samples)
    assert "circle" in page.tags
    assert not any(re.search(r"\b(nan|inf)\b", value or "") for _, value in page.attributes)


def test_the_map_takes_the_telling_features_and_shades_the_answers():
    rows = np.random.default_rng(0).random((2000, 5))
    found = decision_map(Model(rows, (rows[:, 1] > 0.5) + 2 * (rows[:, 3] > 0.5)))
    assert (found.across.name, found.up.name) == ("x1", "x3")
    assert {text: round(at, 2) for at, text in found.across.ticks}["0.4"] == 0.41
    for slot, path in found.regions.items():
        left, line, right = np.array(re.findall(r"M(\d+) (\d+)H(\d+)", path), dtype=float).T
        places = [(left + right) / 2 / found.columns, line / found.lines]
        centre = np.average(places, axis=1, weights=right - left)
        assert centre == pytest.approx([0.25 + slot % 2 / 2, 0.75 - slot // 2 / 2], abs=0.04)


def test_a_design_with_no_hardware_still_shows_in_a_notebook():
    assert "No hardware" in Design(Model([[1e300], [0]], [0, 1]))._repr_html_()


def test_the_command_writes_the_same_page_each_time(tmp_path):
    Design(Model(X, Y)).write(tmp_path / "out", ["python"])
    np.savetxt(tmp_path / "queries.csv", np.column_stack([X, Y])[::3], "%g", ",")
    with (tmp_path / "queries.csv").open("a") as queries:
        queries.write("5,3,1,0.2,\n")
    command = ["report", str(tmp_path / "out"), "--queries", str(tmp_path / "queries.csv")]
    path, pages = tmp_path / "out" / "report.html", []
    for _ in range(2):
        assert CliRunner().invoke(main, command).stdout == f"{path}\n"
        pages.append(path.read_text(encoding="utf-8"))
    assert pages[0] == pages[1] and str(tmp_path) not in pages[0]
    assert re.search(r"on 50\s+queries", pages[0]) and "of 51 queries" in pages[0]


def test_refusals(tmp_path):
    assert CliRunner().invoke(main, ["report", str(tmp_path)]).exit_code == 2
    Design(Model(X, Y)).write(tmp_path, ["python"])
    with pytest.raises(InputError, match="no samples"):
        write_report(tmp_path, np.empty((0, 4)))
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match=r"report\.html"):
        write_report(tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"
    (tmp_path / "verify.json").write_text("[")
    with pytest.raises(InputError, match="damaged"):
        write_report(tmp_path)
