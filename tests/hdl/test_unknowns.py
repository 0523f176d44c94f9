"""No output is X after reset, even while `u` is X between samples."""

import subprocess

import pytest

from tests.gateware.cases import engine_options, make_case
from tests.support import need

BENCH = """
module bench;
  reg clk = 0, rst = 1, u_valid = 0, out_ready = 0;
  reg [{u}-1:0] u;
  wire u_ready, out_valid;
  wire [{cls}-1:0] cls;
  wire [{votes}-1:0] votes;
  integer cycle, answers = 0, unknown = 0;
  knn dut(.clk(clk), .rst(rst), .u(u), .u_valid(u_valid), .u_ready(u_ready), .cls(cls),
          .votes(votes), .out_valid(out_valid), .out_ready(out_ready));
  initial begin
    for (cycle = 0; cycle < {cycles}; cycle = cycle + 1) begin
      #1 clk = 1;
      #1 clk = 0;
      rst = 0;
      u_valid = $random;
      out_ready = $random;
      u = u_valid ? {{{u}{{$random}}}} : {{{u}{{1'bx}}}};
      #1 unknown = unknown + (^{{u_ready, out_valid, cls, votes}} === 1'bx);
      answers = answers + (out_valid && out_ready);
    end
    $display("%0d %0d", unknown, answers);
  end
endmodule
"""


@pytest.mark.parametrize("arch", ["scan", "indexed", "pipelined"])
@pytest.mark.parametrize("seed", range(3))
def test_outputs_are_known(seed, arch, tmp_path):
    need("iverilog")
    case = make_case(seed, n=5 + 20 * seed * (arch != "pipelined"), k=3, n_classes=3)
    design = case.design(arch, **({} if arch == "pipelined" else engine_options(seed)))
    widths = {port["name"]: port["width"] for port in design.write(tmp_path).manifest["ports"]}
    cycles = 4 * design.core.timing.latency + 20
    (tmp_path / "bench.v").write_text(BENCH.format(cycles=cycles, **widths))
    for standard in ("-g2005", "-g2012"):
        subprocess.run(["iverilog", standard, "bench.v", "verilog/knn.v"], cwd=tmp_path, check=True)
        said = subprocess.check_output(["vvp", "-n", "a.out"], cwd=tmp_path, timeout=120)
        unknown, answers = map(int, said.split())
        assert unknown == 0 and answers > 0
