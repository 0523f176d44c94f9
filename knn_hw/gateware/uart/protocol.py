"""The frames between a host and a board. Numbers are little-endian.

    request   u, padded to whole bytes | tag (4) | CRC-32 (4)
    reply     model identity (4) | tag (4) | cls (4) | votes (2) | CRC-32 (4)

A frame stands between two FLAG bytes, and a FLAG or ESCAPE inside it is sent as ESCAPE and
the byte XOR FLIP. So whatever was lost, the next FLAG puts both ends back in step. A damaged
request gets no reply. A sound one of the wrong length gets zero votes, which tells a host
with another model whom it is talking to.
"""

import hashlib
import json
import struct
import zlib
from typing import NamedTuple

from ...fixed.reference import FixedModel

BAUD = 1_000_000  # which the boards' 12, 25 and 27 MHz all divide
FLAG, ESCAPE, FLIP = 0x7E, 0x7D, 0x20
TAG_BYTES = CRC_BYTES = 4
#: The board's receive buffer, and so the bytes that a host may send ahead of the replies.
WINDOW_BYTES = 512

_REPLY = struct.Struct("<IIIH")


class Reply(NamedTuple):
    identity: int
    tag: int
    cls: int
    votes: int


def model_identity(fixed: FixedModel) -> int:
    """32 bits of a hash of all that decides an answer, which the architecture does not."""
    model = fixed.model
    rules = [str(fixed.format), model.metric.name, model.voters, fixed.gains]
    digest = hashlib.sha256(json.dumps(rules).encode())
    for table in (fixed.codes, model.cls_values[model.classes.row_slots]):
        digest.update(table.astype("<i8").tobytes())
    return int.from_bytes(digest.digest()[:4], "little")


def sample_bytes(fixed: FixedModel) -> int:
    return -(-fixed.model.n_features * fixed.format.width // 8)


def request_frame(sample: bytes, tag: int) -> bytes:
    body = sample + tag.to_bytes(TAG_BYTES, "little")
    body += zlib.crc32(body).to_bytes(CRC_BYTES, "little")
    for special in (ESCAPE, FLAG):
        body = body.replace(bytes([special]), bytes([ESCAPE, special ^ FLIP]))
    return bytes([FLAG, *body, FLAG])


def parse_reply(between_flags: bytes) -> Reply | None:
    """The reply in these bytes, or None where they are damaged."""
    body = between_flags
    for special in (FLAG, ESCAPE):
        body = body.replace(bytes([ESCAPE, special ^ FLIP]), bytes([special]))
    fields, checksum = body[: _REPLY.size], body[_REPLY.size :]
    if checksum != zlib.crc32(fields).to_bytes(CRC_BYTES, "little"):
        return None
    return Reply(*_REPLY.unpack(fields))
