"""Writes zstd frames, without a compressor."""

import struct

HEADER = struct.pack("<IBB", 0xFD2FB528, 0, 0x50)
STORED, COMPRESSED = 0, 2
LARGEST_BLOCK = 128 * 1024


def block(kind, content, is_last=False):
    return (len(content) << 3 | kind << 1 | is_last).to_bytes(3, "little") + content


def stored(data, block_size=64):
    starts = range(0, len(data), block_size)
    blocks = (block(STORED, data[at : at + block_size], at == starts[-1]) for at in starts)
    return HEADER + b"".join(blocks)


def repeats_per_block(period):
    return LARGEST_BLOCK // len(period)


def repeated(period, block_count):
    """The period once, and then blocks of some twelve bytes that each repeat it for 128 kB."""
    longest_code, its_baseline, its_bits = 52, 65539, 16
    offset = len(period) + 3
    length = repeats_per_block(period) * len(period)

    # No literals, and one sequence, each of whose three codes has a table of one symbol.
    tables = bytes([0, 1, 0x54, 0, offset.bit_length() - 1, longest_code])
    bits = offset << its_bits | length - its_baseline
    copy = block(COMPRESSED, tables + bits.to_bytes((bits.bit_length() + 7) // 8, "little"))
    return HEADER + block(STORED, period) + copy * block_count + block(STORED, b"", True)
