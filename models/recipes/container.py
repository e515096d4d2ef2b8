"""Reads and writes the model file format of docs/models.md."""

import json
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from pictures import Array

MAGIC = b"FACEKIT\n"
VERSION = 1
HEADER = "<IIQQ"
TYPES = {"int8": "i8", "float32": "f32"}


def write_model(path: Path, description: dict[str, Any]) -> None:
    """Arrays anywhere in `description` move to the data section."""
    data = bytearray()

    def place(array: Array) -> dict[str, Any]:
        reference = {"type": TYPES[array.dtype.name], "offset": len(data), "count": array.size}
        data.extend(np.ascontiguousarray(array).tobytes())
        return reference

    header = json.dumps(description, default=place).encode()
    checksum = zlib.crc32(header + data)
    partial = path.with_suffix(".part")
    partial.write_bytes(MAGIC + struct.pack(HEADER, VERSION, checksum, len(header), len(data)) + header + data)
    partial.replace(path)


def read_model(path: Path) -> dict[str, Any]:
    content = path.read_bytes()
    start = len(MAGIC) + struct.calcsize(HEADER)
    end = start + struct.unpack_from(HEADER, content, len(MAGIC))[2]
    dtypes = {short: name for name, short in TYPES.items()}

    def resolve(node: dict[str, Any]) -> Any:
        return (
            np.frombuffer(content, dtypes[node["type"]], node["count"], end + node["offset"])
            if "offset" in node
            else node
        )

    description: dict[str, Any] = json.loads(content[start:end], object_hook=resolve)
    return description
