"""Writes the OLE container of a .msg file."""

import struct

_END, _NONE, _FAT_SECTOR = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def properties(values, header=32):
    """Return the streams for {property id: value}. A str is Unicode, and bytes are 8-bit text but for two ids."""
    streams, table = {}, bytes(header)
    for name, value in values.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x40 if value > 2**32 else 3, name, 0, value)
        elif isinstance(value, str):
            streams[f"__substg1.0_{name:04X}001F"] = value.encode("utf-16-le")
        else:
            streams[f"__substg1.0_{name:04X}{'0102' if name in (0x1009, 0x1013, 0x3701) else '001E'}"] = value
    return streams | {"__properties_version1.0": table}


def container(tree):
    """Pack {name: bytes or another such dict}. Each stream must be under 4,096 bytes."""
    entries, small, small_chain = [["Root Entry", 5, _NONE, _NONE, 0, 0]], bytearray(), []

    def chain(links, count):
        start = len(links)
        links += [*range(start + 1, start + count), _END]
        return start

    def add(parent, children):
        for name, content in children.items():
            entry = [name, 1 if isinstance(content, dict) else 2, parent[3], _NONE, _END, 0]
            parent[3] = len(entries)
            entries.append(entry)
            if isinstance(content, dict):
                add(entry, content)
            elif content:
                entry[4:] = chain(small_chain, -(-len(content) // 64)), len(content)
                small.extend(content + bytes(-len(content) % 64))

    def store(content):
        sectors.extend(content + b"\xff" * (-len(content) % 512))
        return chain(links, -(-len(content) // 512))

    add(entries[0], tree)
    sectors, links = bytearray(), [_FAT_SECTOR]
    entries[0][4:] = store(small), len(small)
    small_start = store(struct.pack(f"<{len(small_chain)}I", *small_chain))
    directory = b"".join(
        struct.pack("<64sHBBIII36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _NONE, *rest)
        for name, kind, *rest in entries
    )
    directory_start = store(directory + bytes(-len(directory) % 512))
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H6x", 0x3E, 3, 0xFFFE, 9, 6)
    head += struct.pack("<10I", 0, 1, directory_start, 0, 4096, small_start, -(-len(small_chain) // 128), _END, 0, 0)
    return head.ljust(512, b"\xff") + struct.pack(f"<{len(links)}I", *links).ljust(512, b"\xff") + sectors
