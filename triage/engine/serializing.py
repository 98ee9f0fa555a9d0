"""A model's objects as bytes, and back. Unlike a pickle, a database from someone else cannot make this run code."""

import sys
import zlib
from enum import Enum
from typing import Any

import numpy as np
import orjson

_OUR_MODULES = "triage.model.", "triage.message"
_ALIGNMENT = 16


def dumps(value: object) -> bytes:
    """Encode plain values, arrays, and the enums, named tuples and other classes of the model."""
    arrays, known = bytearray(), dict[int, int]()

    def encode(item: Any) -> Any:
        kind = type(item)
        if item is None or kind in (bool, int, str):
            return item
        if kind is float:
            return ["float", item.hex()]  # JSON has no infinity
        if isinstance(item, np.ndarray | np.generic):
            arrays.extend(bytes(-len(arrays) % _ALIGNMENT))
            start = len(arrays)
            arrays.extend(item.tobytes())
            return ["array" if kind is np.ndarray else "scalar", item.dtype.str, item.shape, start]
        if kind in (list, tuple):
            return [kind.__name__, *map(encode, item)]
        if kind is dict:
            return ["dict", *(encode(pair) for pair in item.items())]
        if not kind.__module__.startswith(_OUR_MODULES):
            raise TypeError(f"A {kind.__name__} cannot be stored.")
        name = kind.__module__, kind.__name__
        if isinstance(item, Enum):
            return ["enum", name, item.name]
        if isinstance(item, tuple):
            return ["named tuple", name, *map(encode, item)]
        if id(item) in known:  # the model tells some objects apart with `is`
            return ["again", known[id(item)]]
        state = encode(vars(item))
        known[id(item)] = len(known)
        return ["object", name, state]

    tree = orjson.dumps(encode(value))
    tree += b" " * (-(len(tree) + 8) % _ALIGNMENT)
    body = len(tree).to_bytes(4) + tree + arrays
    return zlib.crc32(body).to_bytes(4) + body


def loads(data: bytes) -> Any:
    """Return None for bytes that are damaged. The arrays are read-only views of them."""
    if len(data) < 8 or zlib.crc32(memoryview(data)[4:]) != int.from_bytes(data[:4]):
        return None
    arrays_start, objects = 8 + int.from_bytes(data[4:8]), []

    def class_named(module: str, name: str) -> Any:
        found = getattr(sys.modules[module], name)
        if not (isinstance(found, type) and found.__module__.startswith(_OUR_MODULES)):
            raise ValueError(f"{name} is no class of the model.")
        return found

    def decode(node: Any) -> Any:
        match node:
            case ["float", digits]:
                return float.fromhex(digits)
            case ["array" | "scalar" as form, dtype, shape, start]:
                array = np.frombuffer(data, dtype, int(np.prod(shape)), arrays_start + start).reshape(shape)
                return array if form == "array" else array[()]
            case ["list" | "tuple" | "dict" as form, *items]:
                return {"list": list, "tuple": tuple, "dict": dict}[form](map(decode, items))
            case ["enum", name, member]:
                return class_named(*name)[member]
            case ["named tuple", name, *items]:
                return class_named(*name)._make(map(decode, items))
            case ["object", name, state]:
                made = object.__new__(class_named(*name))
                vars(made).update(decode(state))
                objects.append(made)
                return made
            case ["again", index]:
                return objects[index]
        return node

    return decode(orjson.loads(data[8:arrays_start]))
