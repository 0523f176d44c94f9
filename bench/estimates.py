"""The resource estimate beside Yosys, on ten designs that took no part in calibrating it.

    python bench/estimates.py DATA_FOLDER

The model's factors were set on iris and banana; none of these designs uses either.
"""

import sys
import time

from datasets import load
from tabulate import tabulate

from knn_hw import Design, Model
from knn_hw.estimate import estimate
from knn_hw.gateware.architectures import plan_core
from knn_hw.hdl.verilog import to_verilog
from knn_hw.hdl.yosys_script import needs_fast_abc
from knn_hw.progress import progress
from knn_hw.tools.synth import synthesise

# Data, its rows and features kept, the model's options, and the design's.
# fmt: off
DESIGNS = [
    ("wine", None, None, {}, {"arch": "scan", "device": "ecp5-25k"}),
    ("wine", None, None, {"k": 3, "scale": "standard"},
     {"arch": "scan", "format": "Q12.6", "device": "ice40-up5k"}),
    ("breast_cancer", 200, 10, {"k": 7, "metric": "chebyshev"},
     {"arch": "scan", "format": "Q13.8", "device": "ice40-hx8k"}),
    ("pendigits", None, None, {"k": 3},
     {"arch": "scan", "format": "UQ7.0", "lanes": 4, "device": "ecp5-85k"}),
    ("digits", 400, None, {"k": 1},
     {"arch": "scan", "format": "UQ5.0", "max_dsp": 0, "device": "ecp5-25k"}),
    ("phoneme", None, None, {}, {"arch": "indexed", "format": "Q4.10", "device": "ecp5-25k"}),
    ("letter", 800, 8, {"k": 3, "metric": "manhattan"},
     {"arch": "indexed", "format": "UQ4.0", "device": "ice40-up5k"}),
    ("phoneme", 20, None, {"k": 3}, {"arch": "pipelined", "format": "Q4.6", "device": "ecp5-25k"}),
    ("wine", 10, 5, {"k": 3}, {"arch": "combinational", "format": "Q9.7", "device": "ecp5-25k"}),
    ("pendigits", 9, 3, {"k": 1},
     {"arch": "pipelined", "datapath": "squares", "format": "UQ7.0", "device": "ecp5-25k"}),
]
# fmt: on


def blocks_agree(estimated, real):
    return abs(estimated - real) <= max(1, 0.1 * real)


def measure(folder, name, rows, features, model_options, options):
    data = load(name, folder)
    design = Design(Model(data.X[:rows, :features], data.y[:rows], **model_options), **options)
    plan, chip = plan_core(design.fixed, design.options), design.options.chip
    start = time.process_time()
    ours = estimate(plan, chip)
    seconds = time.process_time() - start
    verilog = to_verilog(plan.component(), "knn")
    real = synthesise(verilog, "knn", chip, seeds=(), fast_abc=needs_fast_abc(plan.arch)).resources
    ratio = ours.lut4 / real.lut4
    blocks = blocks_agree(ours.dsp, real.dsp) and blocks_agree(ours.block_ram, real.block_ram)
    return {
        "design": f"{name}, {design.fixed.format}, {plan.arch}",
        "device": chip.name,
        "LUT4": f"{ours.lut4:,} / {real.lut4:,}",
        "ratio": f"{ratio:.2f}",
        "FF": f"{ours.ff:,} / {real.ff:,}",
        "DSP": f"{ours.dsp} / {real.dsp}",
        "block RAM": f"{ours.block_ram} / {real.block_ram}",
        "estimated in": f"{seconds:.2f} s",
        "within bounds": "yes" if abs(ratio - 1) <= 0.2 and blocks else "NO",
    }


def main(folder):
    rows = [measure(folder, *design) for design in progress(DESIGNS, "synthesising")]
    print("Each pair is estimate / Yosys. Bounds: 20% for LUT4; one block or 10% for the blocks.\n")
    print(tabulate(rows, "keys", "github", disable_numparse=True))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 2 else sys.exit(__doc__)
