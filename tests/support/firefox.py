"""Writes profiles for the Firefox Profiler from stacks given as "main;parse"."""

import json
import struct


class Tables:
    """Strings and stacks; each string in a stack is one function and one frame, of equal index."""

    def __init__(self):
        self.strings, self.stacks = {}, {}

    def string(self, text):
        return self.strings.setdefault(text, len(self.strings))

    def stack(self, text):
        index = None
        for name in text.split(";") if text else ():
            index = self.stacks.setdefault((index, self.string(name)), len(self.stacks))
        return index

    def rows(self, stacks, **columns):
        indexes = [self.stack(text) for text in stacks]
        return {"stack": indexes, "time": list(range(len(stacks))), **columns, "length": len(stacks)}

    def processed(self, version):
        every_string = list(range(len(self.strings)))
        stacks = {"frame": [frame for _, frame in self.stacks]}
        parents = [parent for parent, _ in self.stacks]
        if version >= 66:
            stacks["prefixOffset"] = [0 if p is None else i - p for i, p in enumerate(parents)]
        else:
            stacks["prefix"] = parents
        return {
            "stackTable": stacks,
            "frameTable": {"func": every_string},
            "funcTable": {"name": list(every_string)},
            "stringArray": list(self.strings),
        }


def processed(tables, threads, version=70, **members):
    """Puts the tables where that version has them."""
    code = tables.processed(version)
    shared_keys = list(code) if version >= 60 else ["stringArray"] if version >= 56 else []
    shared = {key: code.pop(key) for key in shared_keys}
    return {
        "meta": {"preprocessedProfileVersion": version},
        "shared": shared,
        "threads": [{"name": "worker", **thread, **code} for thread in threads],
        **members,
    }


def gecko_table(columns, rows):
    return {"schema": {name: place for place, name in enumerate(columns.split())}, "data": rows}


def gecko_thread(tables, stacks, **members):
    samples = [[time, tables.stack(text)] for time, text in enumerate(stacks)]
    return {
        "name": "GeckoMain",
        "samples": gecko_table("time stack responsiveness", samples),
        "stackTable": gecko_table("prefix frame", [list(stack) for stack in tables.stacks]),
        "frameTable": gecko_table("location line", [[index] for index in tables.strings.values()]),
        "stringTable": list(tables.strings),
        **members,
    }


def gecko(threads, start=1000, **members):
    return {"meta": {"version": 34, "startTime": start}, "threads": threads, **members}


class Container:
    """JSLB. Each method adds a slab and returns the reference to it."""

    JSON = 10

    def __init__(self):
        self.slabs = []

    def add(self, kind, data):
        self.slabs.append((kind, data))
        return {"$s": len(self.slabs) - 1}

    def numbers(self, code, values):
        return self.add("bBhHiIfdqQ".index(code), struct.pack(f"<{len(values)}{code}", *values))

    def json(self, value):
        return self.add(self.JSON, json.dumps(value).encode())

    def around(self, root):
        root_index = self.json(root)["$s"]
        head = b"\xdc\xdfJSLB\1\0" + struct.pack("<3I", 1, len(self.slabs), root_index)
        offset = len(head) + 12 * len(self.slabs)
        for kind, data in self.slabs:
            head += struct.pack("<3I", kind, offset, len(data))
            offset += len(data)
        return head + b"".join(data for _, data in self.slabs)
