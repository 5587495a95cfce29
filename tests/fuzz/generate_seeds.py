"""Usage: generate_seeds.py FOLDER. Fills it with the seeds folder and with generated inputs."""

import gzip
import json
import shutil
import struct
import sys
from pathlib import Path

from support import heaptrack, pprof
from support.firefox import Container, Tables, gecko, gecko_table, gecko_thread, processed
from support.hpctoolkit import IDLE, Thread, older, version4

WRITTEN = Path(__file__).parent / "seeds"

HEAP = """
embed leak:table
+100 start;main at a.c:3;load inlines parse<int>(char);operator new(unsigned long)
+8x3 start;main at a.c:4;_ZN2ns5table3addEv
@2
rss 50
-8 start;main at a.c:4;_ZN2ns5table3addEv
+16 ? in /lib/libz.so
-16 ? in /lib/libz.so
@30
+1
"""

THREADS = [
    Thread(
        {"RANK": 1, "THREAD": 0},
        {"cycles": {"main;a": 3, "main;0x10": 5}, "T (sec)": {"main": 0.25}},
        [(0, "main"), (10, "main;a"), (40, IDLE)],
    ),
    Thread({"RANK": 0, "THREAD": 1}, {"cycles": {"main": 7}}, [(5, "main"), (9, "main")]),
]


def compact(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).encode()


def bundle(files, main=b""):
    return main + b"".join(b"\n--- %s\n%s" % (name.encode(), data) for name, data in files.items())


def heap_profile(**options):
    profile = pprof.Profile("alloc_objects/count", "inuse_space/bytes", **options)
    profile.add("main at a.c:3;load+ns::Table<int>::add(char) at b.h:9;malloc", 2, 64, bytes=32)
    profile.add("main at a.c:4;walk;walk;?", 1, -8, thread="io", pid=7, region="eu")
    return profile.set(pprof.COMMENT, "a note").set(pprof.DEFAULT_SAMPLE_TYPE, "inuse_space")


def firefox_profile(version):
    tables = Tables()
    stacks = ["main;a", "main;0x10", None]
    thread = {
        "pid": "7",
        "tid": 8,
        "samples": tables.rows(stacks, weight=[1, 2.5, 1], threadCPUDelta=[9, 7, None]),
        "jsAllocations": tables.rows(stacks[:1], weight=[40]),
        "nativeAllocations": tables.rows(stacks, weight=[8, -8, 5], memoryAddress=[16, 16, 32]),
    }
    rows = {"time": [0, 1, 2], "count": [90, 10, -3]}
    profile = processed(
        tables,
        [thread],
        version,
        libs=[{"name": "app", "debugName": "app", "breakpadId": "AB" * 16 + "0"}],
        counters=[{"name": "malloc", "category": "Memory", "pid": 7, "samples": rows}],
    )
    profile["meta"].update(interval=1, sampleUnits={"threadCPUDelta": "µs"})
    code = profile["shared"] if version >= 60 else profile["threads"][0]
    code["frameTable"].update(address=[-1, 8, 16], lib=[0, 0, 0], line=[3, None, 1])
    code["funcTable"].update(resource=[0, -1, 0], fileName=[1, None, 0])
    code["resourceTable"] = {"lib": [0], "name": [1]}
    return profile


def with_symbols():
    library = {
        "debug_name": "app",
        "debug_id": "abababab-abab-abab-abab-abababababab",
        "symbol_table": [{"symbol": 0, "frames": [{"function": 1}, {"function": 0}]}],
        "known_addresses": [[16, 0]],
    }
    symbols = compact({"data": [library], "string_table": ["outer", "inlined"]})
    return bundle({"input.syms.json": symbols}, compact(firefox_profile(70)))


def slabs():
    container, profile = Container(), firefox_profile(70)
    samples = profile["threads"][0]["samples"]
    samples.update(weight=container.numbers("d", [1, 2, 3]), time=container.numbers("i", [0, 1, 5]))
    profile["shared"] = container.json(profile["shared"])
    return container.around(profile)


def gecko_profile():
    tables = Tables()
    sample = gecko_table("time stack", [[1, tables.stack("f(int) (in XUL) + 12")]])
    payload = {"type": "Native allocation", "stack": {"samples": sample}, "size": 8}
    markers = gecko_table("name startTime data", [[0, 1, payload | {"memoryAddress": 16}]])
    thread = gecko_thread(tables, ["0x5010;on (a.js:4:2)[7]", "0x5010"], markers=markers, tid=3)
    child = gecko([gecko_thread(Tables(), ["child"])], 1010)
    library = {"name": "libc.so", "start": 0x5000, "end": 0x6000, "offset": 0x100}
    counter = {"name": "m", "category": "Memory", "samples": gecko_table("time count", [[1, 5]])}
    return gecko([thread], libs=[library], processes=[child], counters=[counter])


def wrapped_profile():
    """The older and rarer shapes: DevTools' wrapper, a child as a string, groups of samples."""
    tables = Tables()
    sample = gecko_table("time stack", [[1, tables.stack("git:r:a.js:1 -> b.js:4")]])
    payload = {"type": "JS allocation", "stack": {"samples": sample}, "size": 8}
    markers = gecko_table("name time data", [[0, 2, payload], [0, 1, payload]])
    thread = gecko_thread(tables, ["0x5010"], markers=markers)
    libraries = [{"name": "b", "start": 0x7000, "end": 0x8000}, {"start": 0x5000, "end": 0x6000}]
    counter = {
        "category": "power",
        "display": {"graphType": "line-rate", "unit": "pWh"},
        "sample_groups": [{"samples": gecko_table("time count", [[1, 5], [2, 7]])}],
    }
    child = json.dumps({"meta": {"version": 5}})
    return {"profile": gecko([thread, child], libs=libraries, counters=[counter])}


def machine_code():
    """An unwind index with one FDE, then its function: five calls and the signal trampoline."""
    calls = ["e8fbffffff", "ffd0", "ff5008", "ff1500000000", "ff942400010000"]
    code = bytes.fromhex("".join(calls) + "90" + "48c7c00f0000000f05")
    index = struct.pack("<5I", 0x3B031B01, 0, 1, 36, 20)
    fde = struct.pack("<4I", 12, 0, 8, len(code))
    return b"1028 102a 102d 1033 103a 103b 1025 1023\n" + index + fde + code


def generated():
    yield "code/x86-64", machine_code()
    for version in range(4):
        yield f"heaptrack/{version}", bytes(heaptrack(HEAP, version=version))
    yield "pprof/heap", bytes(heap_profile())
    yield "pprof/unpacked", bytes(heap_profile(packed=False, id_step=9).set(pprof.DROP_FRAMES, "m.*c"))
    yield "encoded/gzip", gzip.compress((WRITTEN / "folded/plain").read_bytes(), mtime=0)
    for version in 24, 58:
        yield f"firefox/{version}", compact(firefox_profile(version))
    yield "firefox/symbols", with_symbols()
    yield "firefox/slabs", slabs()
    yield "firefox/gecko", compact(gecko_profile())
    yield "firefox/wrapped", compact(wrapped_profile())
    yield "hpctoolkit-4/traced", bundle(version4(THREADS))
    threads = [Thread(thread.identity, thread.costs, thread.trace[:2]) for thread in THREADS]
    yield "hpctoolkit-xml/apart", bundle(older(threads))
    yield "hpctoolkit-xml/merged", bundle(older(threads, "2.0", is_merged=True))


def main(folder):
    shutil.copytree(WRITTEN, folder)
    for name, data in generated():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    folder.touch()


main(Path(sys.argv[1]))
