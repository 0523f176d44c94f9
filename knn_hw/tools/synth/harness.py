"""Registers around a bare core, so that it needs three pins and all of its paths are timed."""

from collections.abc import Mapping

Ports = Mapping[str, tuple[str, int]]


def clock_port(ports: Ports) -> str | None:
    return next((name for name in ports if "clk" in name), None)


def harness_verilog(name: str, core: str, ports: Ports) -> str:
    """A shift register that feeds the inputs of `core`, and the parity of its outputs."""
    clock = clock_port(ports)
    bits = {"input": 0, "output": 0}
    connections = [f".{clock}(clk)"] if clock else []
    for port, (direction, width) in ports.items():
        if port != clock:
            connections.append(f".{port}({direction}s[{bits[direction]} +: {width}])")
            bits[direction] += width
    return f"""\
module {name}(input clk, input serial, output reg parity);
  reg  [{bits["input"] - 1}:0] inputs;
  wire [{bits["output"] - 1}:0] outputs;
  reg  [{bits["output"] - 1}:0] held;
  (* keep_hierarchy *) {core} core({", ".join(connections)});
  always @(posedge clk) begin
    inputs <= {{inputs, serial}};
    held <= outputs;
    parity <= ^held;
  end
endmodule
"""
