"""The features of a batch of stored messages, as bytes that load without copying."""

from typing import NamedTuple

import numpy as np

from triage.message import Kind
from triage.model import evidence
from triage.model.features import Features
from triage.model.minhash import SKETCH_SIZE
from triage.store.bulk import Ids

_KINDS = list(Kind)
_HEADER_BYTES = 32


class Block(NamedTuple):
    ids: Ids
    features: Features


def pack(block: Block) -> bytes:
    ids, features = block
    header = np.array([evidence.VERSION, _KINDS.index(features.kind), len(ids)], np.int64)
    arrays = header, ids, features.copy_keys, features.sketches, features.sizes, features.packed
    body = b"".join(np.ascontiguousarray(array).data for array in arrays)
    return _checksum(body).to_bytes(8, "little") + body


def unpack(data: bytes) -> Block | None:
    """Return None for a block that is damaged, or was made for other features."""
    if len(data) < _HEADER_BYTES or int.from_bytes(data[:8], "little") != _checksum(memoryview(data)[8:]):
        return None
    version, kind_number, count = np.frombuffer(data, np.int64, 3, offset=8).tolist()
    if version != evidence.VERSION:
        return None
    kind = _KINDS[kind_number]
    widths = np.array([8, 8, SKETCH_SIZE, 2 * len(evidence.GROUPS[kind])])
    body = np.frombuffer(data, np.uint8, offset=_HEADER_BYTES)
    ids, copy_keys, sketches, sizes, packed = np.split(body, np.cumsum(widths * count))
    features = Features(
        kind,
        packed,
        sizes.view(np.uint16).reshape(count, -1),
        copy_keys.view(np.uint64),
        sketches.reshape(count, -1),
    )
    return Block(ids.view(np.int64), features)


def _checksum(body: bytes | memoryview) -> int:
    # A plain sum notices a lost or garbled page, at several times the speed of a CRC.
    return int(np.frombuffer(body, np.uint32, len(body) // 4).sum(dtype=np.uint32)) + sum(body[-4:]) + len(body)
