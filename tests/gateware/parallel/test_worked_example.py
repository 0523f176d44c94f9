from pathlib import Path

from knn_hw import Design, Model
from knn_hw.options import HDL_TARGETS

ROOT = Path(__file__).parents[3]
REFRESH = (
    "knn-hw generate examples/worked_example.csv -k 3 --arch combinational "
    "--target verilog,vhdl,systemverilog"
)


def test_the_committed_rtl_is_what_generate_writes(tmp_path):
    model = Model.from_file(ROOT / "examples" / "worked_example.csv", k=3)
    written = Design(model, arch="combinational").write(tmp_path, HDL_TARGETS)
    committed = ROOT / "rtl_out" / "worked_example"
    stale = [
        name
        for name in written.files
        if not (committed / name).is_file()
        or (committed / name).read_bytes() != (tmp_path / name).read_bytes()
    ]
    assert not stale, f"rtl_out/worked_example is stale. From the project's root, run: {REFRESH}"
