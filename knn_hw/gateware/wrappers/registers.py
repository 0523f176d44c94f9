"""The one register map behind AXI4-Lite and Wishbone."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from amaranth.hdl import Cat, Const, Module, Signal, Value

from ...fixed.reference import FixedModel
from ..uart.protocol import model_identity
from .base import Driver, Wrapper

WORD_BITS = 32
#: Byte offsets.
MODEL_ID, CONTROL, STATUS, CLS, VOTES, FEATURES = 0x00, 0x04, 0x08, 0x0C, 0x10, 0x20
START_BIT = 0
BUSY_BIT, DONE_BIT = 0, 1

_CYCLES_PER_TRANSFER = 4
_PAGE_BITS = 5


@dataclass(frozen=True)
class RegisterMap:
    """A feature takes one 32-bit word, or two with the low one first."""

    fixed: FixedModel

    @property
    def feature_words(self) -> int:
        return -(-self.fixed.format.width // WORD_BITS)

    @property
    def sample_words(self) -> int:
        return self.feature_words * self.fixed.model.n_features

    @property
    def address_bits(self) -> int:
        return (FEATURES + 4 * self.sample_words - 1).bit_length()

    @cached_property
    def identity(self) -> int:
        return model_identity(self.fixed)

    def words(self, sample: Value) -> list[Value]:
        """The bits of `sample` that each word from FEATURES upwards holds."""
        width = self.fixed.format.width
        codes = [sample[low : low + width] for low in range(0, len(sample), width)]
        return [code[low : low + WORD_BITS] for code in codes for low in range(0, width, WORD_BITS)]


class Access:
    """One side of a bus, reduced to what the registers need. Addresses count bytes."""

    def __init__(self, address_bits: int) -> None:
        self.write_address = Signal(address_bits)
        self.write_data = Signal(WORD_BITS)
        self.write_bytes = Signal(WORD_BITS // 8)
        self.write = Signal()
        #: Once high for a waiting write, it stays high until that write is made.
        self.writable = Signal()
        self.read_address = Signal(address_bits)
        self.read_data = Signal(WORD_BITS)


class Request:
    """One transfer that a driver asks of its bus master, held until `done` pulses."""

    def __init__(self, address_bits: int) -> None:
        self.address = Signal(address_bits)
        self.write_data = Signal(WORD_BITS)
        self.read_data = Signal(WORD_BITS)
        self.writing, self.reading, self.done = Signal(), Signal(), Signal()


class RegisterBus(Wrapper):
    """Write the features, write START, wait for DONE, read CLS and VOTES.

    The features may be rewritten as soon as START has been. A write waits on the bus where it
    would otherwise be lost or spoil a sample, so the answer is always that of the last START.
    """

    @cached_property
    def map(self) -> RegisterMap:
        return RegisterMap(self.fixed)

    @property
    def extra_cycles(self) -> int:
        return _CYCLES_PER_TRANSFER * (self.map.sample_words + 6)

    @abstractmethod
    def serve(self, m: Module, top: Any, access: Access) -> None: ...

    @abstractmethod
    def master(self, m: Module, dut: Any, request: Request) -> None: ...

    def build(self, m: Module, top: Any, core: Any) -> None:
        access = Access(self.map.address_bits)
        self.serve(m, top, access)
        # A register for each word: Amaranth is slow on many partial writes to one wide signal.
        words = {
            FEATURES // 4 + number: Signal(len(bits), name=f"word{number}")
            for number, bits in enumerate(self.map.words(core.u))
        }
        answer_cls, answer_votes = Signal(len(core.cls)), Signal(len(core.votes))
        busy, done, offered, starts = Signal(), Signal(), Signal(), Signal()

        to_control = access.write_address[2:] == CONTROL // 4
        m.d.comb += [
            starts.eq(to_control & access.write_bytes[0] & access.write_data[START_BIT]),
            access.writable.eq(~offered & ~(busy & starts)),
            core.u.eq(Cat(words.values())),
            core.u_valid.eq(offered),
            core.out_ready.eq(1),
        ]
        with m.If(core.u_ready):
            m.d.sync += offered.eq(0)
        with m.If(core.out_valid):
            m.d.sync += [answer_cls.eq(core.cls), answer_votes.eq(core.votes)]
            m.d.sync += [busy.eq(0), done.eq(1)]
        with m.If(access.write & starts):
            m.d.sync += [offered.eq(1), busy.eq(1), done.eq(0)]
        for number, word in words.items():
            with m.If(access.write & (access.write_address[2:] == number)):
                for low in range(0, len(word), 8):
                    with m.If(access.write_bytes[low // 8]):
                        m.d.sync += word[low : low + 8].eq(access.write_data[low : low + 8])

        readable = {
            MODEL_ID // 4: Const(self.map.identity, WORD_BITS),
            STATUS // 4: Cat(busy, done),
            CLS // 4: answer_cls,
            VOTES // 4: answer_votes,
        }
        _select(m, access.read_data, access.read_address[2:], readable | words)

    def drive(self, m: Module, driver: Driver, dut: Any) -> None:
        request = Request(self.map.address_bits)
        self.master(m, dut, request)
        sample = Signal(len(driver.u))
        word = Signal(range(self.map.sample_words))

        def transfer(kind: Signal, address: Any) -> Any:
            m.d.comb += [kind.eq(1), request.address.eq(address)]
            return m.If(request.done)

        with m.FSM():
            with m.State("IDLE"):
                m.d.comb += driver.u_ready.eq(1)
                m.d.sync += [sample.eq(driver.u), word.eq(0)]
                with m.If(driver.u_valid):
                    m.next = "FEATURES"
            with m.State("FEATURES"):
                _select(m, request.write_data, word, dict(enumerate(self.map.words(sample))))
                with transfer(request.writing, FEATURES + (word << 2)):
                    m.d.sync += word.eq(word + 1)
                    with m.If(word == self.map.sample_words - 1):
                        m.next = "START"
            with m.State("START"):
                m.d.comb += request.write_data.eq(1 << START_BIT)
                with transfer(request.writing, CONTROL):
                    m.next = "POLL"
            with m.State("POLL"):
                with transfer(request.reading, STATUS), m.If(request.read_data[DONE_BIT]):
                    m.next = "CLS"
            with m.State("CLS"), transfer(request.reading, CLS):
                m.d.sync += driver.cls.eq(request.read_data)
                m.next = "VOTES"
            with m.State("VOTES"), transfer(request.reading, VOTES):
                m.d.sync += driver.votes.eq(request.read_data)
                m.next = "ANSWER"
            with m.State("ANSWER"):
                m.d.comb += driver.out_valid.eq(1)
                with m.If(driver.out_ready):
                    m.next = "IDLE"


def _select(m: Module, result: Signal, address: Value, words: dict[int, Value]) -> None:
    """A multiplexer in pages, since one flat `case` grows with the square of its words."""
    pages = groupby(words.items(), lambda entry: entry[0] >> _PAGE_BITS)
    with m.Switch(address[_PAGE_BITS:]):
        for page, entries in pages:
            with m.Case(page), m.Switch(address[:_PAGE_BITS]):
                for number, word in entries:
                    with m.Case(number % 2**_PAGE_BITS):
                        m.d.comb += result.eq(word)
