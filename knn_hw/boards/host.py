"""The host's side of the protocol: `predict --port`."""

import secrets
import time
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
import serial

from ..errors import BuildError, InputError
from ..gateware.uart import protocol
from ..model.prediction import Prediction
from ..progress import progress

if TYPE_CHECKING:
    from ..design import Design

ATTEMPTS = 10


def predict_on_board(
    design: "Design", port: str, samples: Any, *, timeout: float = 0.5
) -> Prediction:
    """Classify raw samples on the board at `port`.

    What is lost or damaged is asked again. `ATTEMPTS` waits of `timeout` seconds in a row
    without an answer raise `BuildError`, and so does a bitstream of another model.
    """
    fixed = design.fixed
    size = protocol.sample_bytes(fixed)
    requests = [fixed.format.pack(code).to_bytes(size, "little") for code in fixed.encode(samples)]
    try:
        line = serial.Serial(
            port,
            protocol.BAUD,
            timeout=timeout / 10,
            write_timeout=ATTEMPTS * timeout,
            exclusive=True,
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot open the serial port {port} ({error}): "
            "`python -m serial.tools.list_ports` lists the ports"
        ) from None
    answers = np.zeros((2, len(requests)), dtype=np.int64)
    exchange = _Exchange(line, protocol.model_identity(fixed), requests, timeout)
    try:
        with line:
            for sample, reply in progress(exchange.replies(), "asking the board", len(requests)):
                answers[:, sample] = reply.cls, reply.votes
    except OSError as error:
        raise BuildError(f"the serial port {port} failed ({error}): check the cable") from None
    return design.model.labelled(*answers)


class _Exchange:
    """Keeps the board's buffer full, so that USB's delay is paid once and not on each sample.

    Each request sent has a tag of its own, counted from a random start: a reply left over from
    an earlier run, or from an earlier try, cannot pass for another sample's.
    """

    def __init__(
        self, line: serial.Serial, identity: int, requests: list[bytes], timeout: float
    ) -> None:
        self.line = line
        self.identity = identity
        self.requests = requests
        self.timeout = timeout
        self.next_tag = secrets.randbits(31)
        self.sample_of_tag: dict[int, int] = {}
        self.unanswered = set(range(len(requests)))
        self.unsent = deque(range(len(requests)))
        self.in_flight: dict[int, int] = {}  # bytes by tag, oldest first
        self.partial = b""
        self.heard = 0

    def replies(self) -> Iterator[tuple[int, protocol.Reply]]:
        """Each sample's number with its reply, once."""
        silences, deadline = 0, time.monotonic() + self.timeout
        while self.unanswered:
            self._send()
            for reply in self._receive():
                sample = self.sample_of_tag[reply.tag]
                if reply.votes and sample in self.unanswered:
                    self.unanswered.remove(sample)
                    silences, deadline = 0, time.monotonic() + self.timeout
                    yield sample, reply
                self._retire(reply.tag)
            if time.monotonic() > deadline:
                silences, deadline = silences + 1, time.monotonic() + self.timeout
                if silences == ATTEMPTS:
                    raise self._no_answer()
                self._retire(self.next_tag)

    def _send(self) -> None:
        frames = []
        while self.unsent:
            if self.unsent[0] not in self.unanswered:
                self.unsent.popleft()
                continue
            frame = protocol.request_frame(self.requests[self.unsent[0]], self.next_tag)
            if self.in_flight and sum(self.in_flight.values()) + len(frame) > protocol.WINDOW_BYTES:
                break
            self.sample_of_tag[self.next_tag] = self.unsent.popleft()
            self.in_flight[self.next_tag] = len(frame)
            self.next_tag += 1
            frames.append(frame)
        self.line.write(b"".join(frames))

    def _receive(self) -> Iterator[protocol.Reply]:
        """The sound replies to this run's requests among the bytes that have come."""
        arrived = self.line.read(self.line.in_waiting or 1)
        self.heard += len(arrived)
        *frames, self.partial = (self.partial + arrived).split(bytes([protocol.FLAG]))
        for reply in map(protocol.parse_reply, frames):
            if reply is None or reply.tag not in self.sample_of_tag:
                continue
            if reply.identity != self.identity:
                raise BuildError(
                    f"the board on {self.line.port} holds another model ({reply.identity:08x}, "
                    f"not {self.identity:08x}): load this one with `knn-hw build --program`"
                )
            yield reply

    def _retire(self, newest: int) -> None:
        """Replies come in order, so a request up to `newest` that is still unanswered is lost."""
        for tag in [tag for tag in self.in_flight if tag <= newest]:
            del self.in_flight[tag]
            self.unsent.appendleft(self.sample_of_tag[tag])

    def _no_answer(self) -> BuildError:
        heard = f"{self.heard:,} bytes came" if self.heard else "nothing came"
        return BuildError(
            f"no answer from {self.line.port} in {ATTEMPTS * self.timeout:g} s ({heard}): check "
            "that it is the board's UART, and load the bitstream with `knn-hw build --program`"
        )
