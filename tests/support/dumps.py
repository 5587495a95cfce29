"""Heap dumps as jemalloc writes them, with every allocation sampled."""

MAP = "\nMAPPED_LIBRARIES:\n00400000-00800000 r-xp 00000000 00:00 7 /no/app\n"


def jemalloc_dump(live, allocated=None):
    """Both are {offset: bytes}. A stack is the one frame app+OFFSET."""
    lines = ["heap_v2/1", "  t*: 0: 0 [0: 0]"]
    for offset in allocated or live:
        size, total = live.get(offset, 0), (allocated or {}).get(offset, 0)
        counts = f"{int(size > 0)}: {size} [{int(total > 0)}: {total}]"
        lines += [f"@ {0x400001 + offset:#x}", f"  t*: {counts}", f"  t0: {counts}"]
    return "\n".join(lines) + "\n" + MAP
