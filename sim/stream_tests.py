"""cocotb tests of `--bus axis`, driven by cocotbext-axi as a DMA engine would drive it."""

import random

import cocotb
from bus_setup import DESIGN, FORMAT, TIMEOUT, draw_samples, pauses, start
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

FEATURE_BYTES = -(-FORMAT.width // 8)
CLS_BYTES = max(1, -(-int(DESIGN.model.cls_values.max()).bit_length() // 8))


async def connect(dut):
    clock = await start(dut)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), clock)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), clock)
    return source, sink


def frame_of(features):
    """One feature a beat; TLAST goes with the frame's last byte."""
    return b"".join(bits.to_bytes(FEATURE_BYTES, "little") for bits in features)


async def receive_batch(dut, sink):
    """The answers up to the next TLAST."""
    frame, size = bytes((await sink.recv()).tdata), len(dut.m_axis_tdata) // 8
    beats = (int.from_bytes(frame[at : at + size], "little") for at in range(0, len(frame), size))
    return [(beat % 256**CLS_BYTES, beat // 256**CLS_BYTES) for beat in beats]


@cocotb.test(timeout_time=TIMEOUT, timeout_unit="us")
@cocotb.parametrize(idle=[0.0, 0.5], backpressure=[0.0, 0.8])
async def batches_come_back_whole(dut, idle, backpressure):
    source, sink = await connect(dut)
    source.set_pause_generator(pauses(idle))
    sink.set_pause_generator(pauses(backpressure))
    batches = [draw_samples(random.randint(1, 6)) for _ in range(5)]
    for batch in batches:
        await source.send(frame_of(bits for features, _ in batch for bits in features))
    for batch in batches:
        assert await receive_batch(dut, sink) == [answer for _, answer in batch]


@cocotb.skipif(DESIGN.model.n_features == 1, reason="a sample of one beat cannot be cut short")
@cocotb.test(timeout_time=TIMEOUT, timeout_unit="us")
async def a_sample_cut_short_gets_zero_votes(dut):
    source, sink = await connect(dut)
    (first, first_answer), (cut, _), (after, after_answer) = draw_samples(3)
    await source.send(frame_of(first + cut[:-1]))
    await source.send(frame_of(after))
    assert await receive_batch(dut, sink) == [first_answer, (0, 0)]
    assert await receive_batch(dut, sink) == [after_answer]
