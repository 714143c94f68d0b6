"""A PNG decoder that shares nothing with the encoder: zlib does the unpacking and the checksums."""

import struct
import zlib


def decode(data):
    """Returns rows of (r, g, b)."""
    assert data[:8] == b"\x89PNG\r\n\x1a\n"
    chunks = {}
    at = 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        body = data[at + 4 : at + 8 + size]
        assert struct.unpack_from(">I", data, at + 8 + size) == (zlib.crc32(body),)
        chunks[body[:4]] = chunks.get(body[:4], b"") + body[4:]
        at += size + 12
    assert list(chunks) == [b"IHDR", b"IDAT", b"IEND"]
    width, height, *form = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
    assert form == [8, 2, 0, 0, 0], "not 8-bit RGB"
    raw = zlib.decompress(chunks[b"IDAT"])
    stride = 1 + 3 * width
    assert len(raw) == height * stride
    assert not any(raw[::stride]), "a row is filtered"
    return [
        list(struct.iter_unpack("BBB", raw[at + 1 : at + stride]))
        for at in range(0, len(raw), stride)
    ]
