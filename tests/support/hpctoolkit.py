"""Writes the files of HPCToolkit databases, as {name: bytes}, from threads described by stacks."""

import struct
from collections import Counter
from dataclasses import dataclass, field
from xml.sax.saxutils import quoteattr

KINDS = ["NODE", "RANK", "THREAD", "GPUCONTEXT", "GPUSTREAM"]
EPOCH = 1_700_000_000 * 10**9
IDLE = "<no activity>"


@dataclass
class Thread:
    """`costs` is {metric: {"main;solve": self}} and `trace` is [(milliseconds, stack)]."""

    identity: dict
    costs: dict = field(default_factory=dict)
    trace: list = field(default_factory=list)

    def numbers(self):
        return self.identity.get("RANK", 0), self.identity.get("THREAD", 0)

    def inclusive(self, metric):
        values = Counter()
        for stack, cost in self.costs.get(metric, {}).items():
            for path in prefixes(stack):
                values[path] += cost
        return values


def prefixes(stack):
    names = tuple(stack.split(";"))
    return [names[:length] for length in range(len(names) + 1)]


def metrics_of(threads):
    return list(dict.fromkeys(metric for thread in threads for metric in thread.costs))


def paths_of(threads):
    """Every call path in depth-first order, the empty one first."""
    stacks = [stack for thread in threads for costs in thread.costs.values() for stack in costs]
    stacks += [stack for thread in threads for _, stack in thread.trace]
    return sorted({(), *(path for stack in stacks for path in prefixes(stack))})


def children_of(parent, paths):
    return [path for path in paths if path and path[:-1] == parent]


class File:
    """A version 4 file. What is added goes to the end, and its offset is returned."""

    def __init__(self, tag, section_count):
        self.data = bytearray(b"HPCTOOLKIT" + tag + b"\4\0" + bytes(16 * section_count))

    def add(self, data):
        self.data += data
        return len(self.data) - len(data)

    def pack(self, layout, *values):
        return self.add(struct.pack("<" + layout, *values))

    def string(self, text):
        return self.add(text.encode() + b"\0")

    def section(self, index, offset):
        struct.pack_into("<Q", self.data, 0x18 + 16 * index, offset)


def meta_db(paths, metrics):
    """Context ids are places in `paths`, and line 7 of each function is one beyond all those."""
    file = File(b"meta", 8)
    file.section(0, file.pack("QQ", file.string("solver"), 0))
    kinds = file.pack(f"{len(KINDS)}Q", *map(file.string, KINDS))
    file.section(1, file.pack("QB", kinds, len(KINDS)))

    point, execution = file.pack("QB", 0, 1), file.pack("QB", 0, 2)
    records = b""
    for index, name in enumerate(metrics):
        instances = file.pack("QH6xQH6x", point, 2 * index, execution, 2 * index + 1)
        records += struct.pack("<QQQHH4x", file.string(name), instances, 0, 2, 0)
    file.section(2, file.pack("QIBB", file.add(records), len(metrics), 32, 16))

    module = file.pack("I4xQ", 0, file.string("/opt/solver"))
    source = file.pack("I4xQ", 0, file.string("solver.c"))

    def context(below, number, flags, relation, lexical, *words):
        head = struct.pack("<QQI", len(below), file.add(below), number)
        head += struct.pack("<4B8x", flags, relation, lexical, len(words))
        return head + struct.pack(f"<{len(words)}Q", *words)

    def called(path):
        below = b"".join(map(called, children_of(path, paths)))
        number = paths.index(path)
        if path[-1].startswith("0x"):
            return context(below, number, 4, 1, 3, module, int(path[-1], 16))
        line = context(below, number + len(paths), 2, 0, 2, source, 7)
        function = file.pack("QQQQI", file.string(path[-1]), module, 0, source, 5)
        return context(line, number, 1, 1, 0, function)

    top = b"".join(map(called, children_of((), paths)))
    entry = file.pack("QQIH2xQ", len(top), file.add(top), len(paths), 1, file.string("main thread"))
    file.section(3, file.pack("QHB", entry, 1, 32))
    return bytes(file.data) + b"_meta.db"


def profile_db(threads, paths, metrics):
    file = File(b"prof", 2)
    file.section(0, file.pack("QIB", len(file.data) + 13, len(threads) + 1, 48))
    headers = file.add(bytes(48 * (len(threads) + 1)))
    identities = []
    for thread in threads:
        identities.append(file.pack("H6x", len(thread.identity)))
        for kind, number in thread.identity.items():
            file.pack("BxHIQ", KINDS.index(kind), 0, number, 999)

    for place, thread in enumerate(threads):
        inclusive = [thread.inclusive(metric) for metric in metrics]
        values, index = [], b""
        # The third round is of contexts that meta.db does not list.
        for number, path in enumerate(paths * 3):
            index += struct.pack("<IQ", number, len(values))
            for column, costs in enumerate(inclusive):
                if costs[path]:
                    values += [(2 * column, 123.0), (2 * column + 1, costs[path])]
        start = file.add(b"".join(struct.pack("<Hd", *value) for value in values))
        header = len(values), start, 3 * len(paths), file.add(index), identities[place]
        struct.pack_into("<QQI4xQQ", file.data, headers + 48 * (place + 1), *header)
    return bytes(file.data) + b"_prof.db"


def trace_db(threads, paths):
    file = File(b"trce", 1)
    file.section(0, file.pack("QIB", len(file.data) + 13, len(threads), 24))
    headers = file.add(bytes(24 * len(threads)))
    for place, thread in enumerate(threads):
        start = len(file.data)
        for time, stack in thread.trace:
            number = 0 if stack == IDLE else paths.index(prefixes(stack)[-1])
            file.pack("QI", EPOCH + time * 10**6, number)
        header = place + 1, start, len(file.data)
        struct.pack_into("<I4xQQ", file.data, headers + 24 * place, *header)
    return bytes(file.data) + b"trace.db"


def version4(threads):
    paths, metrics = paths_of(threads), metrics_of(threads)
    return {
        "meta.db": meta_db(paths, metrics),
        "profile.db": profile_db(threads, paths, metrics),
        "trace.db": trace_db(threads, paths),
    }


def experiment(header, tree, version="2.2"):
    return (
        f'<?xml version="1.0"?>\n<HPCToolkitExperiment version="{version}"><Header n="solver"/>\n'
        f"<SecCallPathProfile><SecHeader>{header}</SecHeader>\n"
        f"<SecCallPathProfileData>\n{tree}</SecCallPathProfileData>\n"
        "</SecCallPathProfile></HPCToolkitExperiment>"
    ).encode()


def experiment_xml(threads, paths, metrics, version):
    """Node ids are places in `paths`, from 1, and trace ids are 100 more."""
    header = ""
    for index, name in enumerate(metrics):
        header += f'<Metric i="{index}" n="{name}:Sum (I)" v="derived-incr" t="inclusive"/>'
        header += f'<MetricDB n="{name} (I)" t="inclusive" db-id="{index}"/>'
    for index, path in enumerate(paths[1:], 1):
        header += f'<Procedure i="{index}" n={quoteattr(path[-1])}/>'

    def inside(path):
        text = ""
        for index, metric in enumerate(metrics):
            text += f'<M n="{index}" v="{sum(t.inclusive(metric)[path] for t in threads):g}"/>'
        for child in children_of(path, paths):
            index = paths.index(child)
            text += f'<PF i="{index + 1}" n="{index}"><S it="{index + 101}"/>{inside(child)}</PF>\n'
        return text

    return experiment(header, inside(()), version)


def metric_db(thread, paths, metrics):
    values = [thread.inclusive(metric)[path] for path in paths for metric in metrics]
    return b"HPCPROF-metricdb__00.10b" + struct.pack(
        f">II{len(values)}d", len(paths), len(metrics), *values
    )


def hpctrace(thread, paths, version):
    is_old = version < "2.2"
    data = b"HPCRUN-trace______" + (b"01.00b" if is_old else b"01.01b" + struct.pack(">Q", 1))
    for time, stack in thread.trace:
        instant, number = EPOCH + time * 10**6, paths.index(prefixes(stack)[-1]) + 101
        data += struct.pack(">QI", instant // 1000 if is_old else instant, number)
        data += b"" if is_old else bytes(4)
    return data


def merged(threads, parts):
    data = struct.pack(">II", 3, len(parts))
    for place, thread in enumerate(threads):
        offset = 8 + 16 * len(parts) + sum(map(len, parts[:place]))
        data += struct.pack(">iiQ", *thread.numbers(), offset)
    return data + b"".join(parts) + bytes.fromhex("ffffffffdeadf00d")


def older(threads, version="2.2", is_merged=False):
    paths, metrics = paths_of(threads), metrics_of(threads)
    files = {"experiment.xml": experiment_xml(threads, paths, metrics, version)}
    values = [metric_db(thread, paths, metrics) for thread in threads]
    traces = [hpctrace(thread, paths, version) for thread in threads]
    if is_merged:
        files["experiment-1.mdb"] = merged(threads, values)
        files["experiment.mt"] = merged(threads, traces)
        return files

    for place, thread in enumerate(threads):
        name = "my-solver-{:06}-{:03}-a8c0-{}-0".format(*thread.numbers(), 4000 + place)
        files[f"{name}.metric-db"] = values[place]
        files[f"{name}.hpctrace"] = traces[place]
    return files
