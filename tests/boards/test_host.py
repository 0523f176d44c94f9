"""`predict --port` through a pseudo-terminal, against the simulated board design."""

import os
import random
import struct
import tty
import zlib

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.datasets import load_iris

from knn_hw import BuildError, Design, InputError, Model
from knn_hw.boards.host import predict_on_board
from knn_hw.cli import main
from knn_hw.gateware.uart import protocol
from tests import oracle
from tests.boards.simulated import simulated_board
from tests.support import answers

X, Y = load_iris(return_X_y=True)
TENTHS = np.rint(X * 10).astype(int)
#: Every class, split votes, and bytes that the framing must escape.
SAMPLES = [*(TENTHS[[0, 70, 72, 83, 106, 119, 133, 149]] + 1).tolist(), [0x7E, 0x7D, 0x5E, 0x5D]]


def iris(k=5, format="UQ8.0"):
    return Design(Model(TENTHS, Y, k), format, "scan")


def expected(samples):
    return [oracle.classify(TENTHS.tolist(), Y.tolist(), sample, 5) for sample in samples]


def noise(seed, harmed):
    """Drops, corrupts, doubles or makes a flag of six of the first bytes, noted in `harmed`."""
    rng = random.Random(seed)
    positions = rng.sample(range(200), 6)

    def harm(position, byte):
        if position not in positions:
            return [byte]
        harmed.append(position)
        return rng.choice([[], [], [byte ^ 1 << rng.randrange(8)], [byte, byte], [0x7E], [0x7D]])

    return harm


def test_the_command_classifies_iris_on_the_board(tmp_path):
    design = Design(Model(X, Y), arch="scan")
    design.write(tmp_path / "iris")
    samples = X[[0, 70, 83, 133]]
    np.savetxt(tmp_path / "queries.csv", samples, delimiter=",")
    with simulated_board(design) as port:
        arguments = ["predict", str(tmp_path / "iris"), str(tmp_path / "queries.csv")]
        result = CliRunner().invoke(main, [*arguments, "--port", port])
    codes = np.rint(X * 2**16).astype(int).tolist()
    wanted = [oracle.classify(codes, Y.tolist(), codes[row], 5) for row in (0, 70, 83, 133)]
    assert result.stdout.splitlines() == ["cls,votes,label", *(f"{c},{v},{c}" for c, v in wanted)]


def test_more_requests_than_the_buffer_holds_are_each_sent_once():
    design, sent = iris(), []
    samples = SAMPLES * 5

    def record(position, byte):
        sent.append(byte)
        return [byte]

    with simulated_board(design, to_board=record) as port:
        assert answers(predict_on_board(design, port, samples, timeout=20)) == expected(samples)
    assert len(sent) > protocol.WINDOW_BYTES
    assert sent.count(protocol.FLAG) == 2 * len(samples)


@pytest.mark.parametrize("seed", range(3))
def test_dropped_and_corrupted_bytes_never_give_a_wrong_answer(seed):
    design, going, coming = iris(), [], []
    with simulated_board(design, noise(seed, going), noise(seed + 100, coming)) as port:
        result = predict_on_board(design, port, SAMPLES, timeout=0.7)
    assert going and coming
    assert answers(result) == expected(SAMPLES)


def test_replies_and_half_a_request_left_by_another_run_are_ignored():
    design = iris()
    with simulated_board(design) as port:
        earlier = os.open(port, os.O_RDWR | os.O_NOCTTY)
        frames = [protocol.request_frame(bytes(SAMPLES[0]), tag) for tag in range(4)]
        os.write(earlier, b"".join(frames)[:-5])
        os.close(earlier)
        result = predict_on_board(design, port, SAMPLES[-4:], timeout=20)
    assert answers(result) == expected(SAMPLES[-4:])


@pytest.mark.parametrize("other", [iris(k=3), iris(format="Q16.16")], ids=["k", "width"])
def test_a_bitstream_of_another_model_is_named(other):
    with simulated_board(iris()) as port, pytest.raises(BuildError, match="another model"):
        predict_on_board(other, port, SAMPLES[:1], timeout=20)


def test_the_wire_format_is_as_documented():
    def stuffed(fields):
        body = fields + struct.pack("<I", zlib.crc32(fields))
        escaped = (bytes([0x7D, b ^ 0x20] if b in (0x7D, 0x7E) else [b]) for b in body)
        return b"~" + b"".join(escaped) + b"~"

    design, tag = iris(), 0x7D7E017E
    identity = protocol.model_identity(design.fixed)
    wanted = stuffed(struct.pack("<IIIH", identity, tag, *expected(SAMPLES[-1:])[0]))
    with simulated_board(design) as port, open(port, "r+b", buffering=0) as line:  # noqa: PTH123
        line.write(stuffed(bytes(SAMPLES[-1]) + struct.pack("<I", tag)))
        reply = b""
        while reply.count(b"~") < 2:
            reply += line.read(1)
    assert reply == wanted


def test_identity_follows_the_answers_and_not_the_architecture():
    def identity(rows=TENTHS, labels=Y, format="UQ8.0", lanes=1, **model):
        design = Design(Model(rows, labels, **model), format, lanes=lanes)
        return protocol.model_identity(design.fixed)

    others = [
        identity(rows=TENTHS + np.eye(150, 4, dtype=int)),
        identity(labels=Y[::-1]),
        identity(format="Q8.0"),
        identity(k=4),
        identity(metric="manhattan"),
        identity(scale="minmax"),
        identity(index_base=1),
    ]
    assert identity(lanes=2) == identity()
    assert len({identity(), *others}) == len(others) + 1


def test_a_silent_port_times_out():
    cable, port = os.openpty()
    tty.setraw(port)
    with pytest.raises(BuildError, match=r"no answer .*nothing came"):
        predict_on_board(iris(), os.ttyname(port), SAMPLES, timeout=0.02)
    os.close(cable)
    os.close(port)


def test_a_missing_port_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="cannot open the serial port"):
        predict_on_board(iris(), str(tmp_path / "ttyUSB0"), SAMPLES)
