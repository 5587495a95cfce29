""".cpuprofile, .heapprofile and speedscope files."""

import json
import shutil
import subprocess
import unittest

from support import ProgramTest

PROGRAM = """
const kept = [];
function hoard() { for (let i = 0; i < 200; i++) kept.push(new Array(5000).fill(i)); }
function spin() { const end = process.cpuUsage().user + 40000; while (process.cpuUsage().user < end); }
hoard();
spin();
globalThis.kept = kept;
"""


def call(name, line=-1, url="", **members):
    frame = {"functionName": name, "url": url, "lineNumber": line, "columnNumber": line and 4}
    return {"callFrame": frame, **members}


def cpu_profile(**changes):
    nodes = [
        call("(root)", id=1, children=[7]),
        call("main", id=7, children=[3], hitCount=1),
        call("parse", id=3, hitCount=3),
    ]
    times = {"startTime": 0, "endTime": 2000, "samples": [7, 3, 3], "timeDeltas": [900, 100, 300]}
    return {"nodes": nodes, **times, **changes}


def events(*steps, **changes):
    """Each step is a type, a frame and a time."""
    listed = [dict(zip(("type", "frame", "at"), step)) for step in steps]
    return {"type": "evented", "unit": "nanoseconds", "endValue": 50, "events": listed, **changes}


def speedscope(*profiles):
    frames = [{"name": "main"}, {"name": "parse", "file": "a.py", "line": 3}]
    return {"profiles": profiles, "shared": {"frames": frames + [frames[1] | {"line": 9}]}}


class JsonProfile(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("yajl")

    def save(self, document, name="profile"):
        return self.write(name, json.dumps(document))

    def assert_damaged(self, document, phrase):
        self.assertIn(phrase, " ".join(self.summary(self.save(document))["warnings"]))
        self.assertEqual(self.stackdive("check", "--max", "time=1s", "profile").status, 2)


class Node(JsonProfile):
    @unittest.skipUnless(shutil.which("node"), "needs node")
    def test_what_node_records(self):
        command = ["node", "--cpu-prof", "--heap-prof", "--heap-prof-interval=4096", "--no-opt"]
        subprocess.run([*command, self.write("my app.js", PROGRAM)], cwd=self.folder, check=True)
        cpu, heap = (next(self.folder.glob(name)) for name in ("CPU.*", "Heap.*"))

        recorded = json.loads(cpu.read_text())
        self.assertEqual(self.totals(cpu)["samples"], len(recorded["samples"]))
        process = cpu.name.split(".")[3]
        rows = self.export_json("--view", "functions", "--threads", f"{process},0", cpu)["functions"]
        script = str(self.folder / "my app.js")
        self.assertIn(("spin", script), [(row["function"], row["module"]) for row in rows])

        top = self.export_json("--view", "functions", heap)["functions"][0]
        self.assertEqual(top["function"], "hoard")
        self.assertGreater(top["self"], 200 * 5000 * 4 * 0.9)
        left = self.totals("--suppress", "leak:^hoard$", heap)["bytes"]
        self.assertEqual(left, self.totals(heap)["bytes"] - top["total"])

    def test_a_sample_lasts_until_the_next_in_time(self):
        shuffled = cpu_profile(samples=[3, 7, 3], timeDeltas=[1000, -100, 400])
        for document in cpu_profile(), shuffled, {"profile": cpu_profile()}:
            name = self.save(document)
            self.assertEqual(self.stacks(name), {"main": 100_000, "main;parse": 300_000})
            self.assertEqual(self.stacks("--time", "0.3ms..", name), {"main;parse": 100_000})

    def test_hits_stand_in_for_missing_samples(self):
        name = self.save(cpu_profile(samples=None, timeDeltas=None))
        self.assertEqual(self.stacks(name), {"main": 500_000, "main;parse": 1_500_000})

    def test_functions_of_one_name_stay_apart(self):
        places = [("", 1), ("", 2), ("run", 3), ("run", 4), ("stop", 5), ("stop", 5)]
        calls = [call(name, line, "file:///a.js", selfSize=line) for name, line in places]
        name = self.save({"head": call("(root)", children=calls)})
        rows = self.export_json("--view", "functions", name)["functions"]
        self.assertEqual(
            [(row["function"], row["signature"] or None, row["self"]) for row in rows],
            [
                ("stop", None, 10),
                ("run", "a.js:5:5", 4),
                ("run", "a.js:4:5", 3),
                ("(anonymous a.js:3:5)", None, 2),
                ("(anonymous a.js:2:5)", None, 1),
            ],
        )

    def test_a_heap_profile_says_that_it_has_estimates(self):
        self.assertIn("estimates", self.export("text", self.save({"head": call("f", selfSize=3)})))

    def test_heap_profiles_can_be_a_series(self):
        names = [self.save({"head": call("f", selfSize=size)}, f"heap.{size}") for size in (3, 5)]
        self.assertEqual(self.totals("--series", *names), {"bytes": 5})

    def test_damage(self):
        self.assert_damaged(cpu_profile(samples=[7, 99, 3]), "1 reference")
        self.assert_damaged(cpu_profile(samples=[7, 3]), "2 samples, but 3 times")
        for nodes, phrase in (
            ([call("a", id=1, parent=2), call("b", id=2, parent=1)], "its own callers"),
            ([call("a", id=1), call("b", id=1)], "the id 1"),
        ):
            self.assert_refused(["summary", self.save(cpu_profile(nodes=nodes))], phrase)


class Speedscope(JsonProfile):
    def test_units_are_converted_and_kinds_kept_apart(self):
        sampled = {"type": "sampled", "samples": [[0, 1], [0, 2], []]}
        name = self.save(
            speedscope(
                sampled | {"name": "encoder", "weights": [1e-8, 2e-8, 4e-8], "unit": "seconds"},
                events(("O", 0, "5"), ("C", 0, 8), ("O", 0, 20), ("C", 0, 24)),
                sampled | {"weights": [0.5, 0.25, 0], "unit": "none"},
            )
        )
        self.assertEqual(self.totals(name), {"time": 77, "count": 0.75})
        self.assertEqual(self.stacks(name), {"main": 7, "main;parse": 30, "(no stack)": 40})
        self.assertEqual(self.totals("--threads", "/encoder/", name)["time"], 70)
        self.assertEqual(self.stacks("--threads", ",1", "--time", "7ns..21ns", name), {"main": 2})

    def test_damage(self):
        for profile, phrase in (
            (events(("O", 0, 1), ("C", 1, 2)), "not the innermost"),
            (events(("O", 0, 1), ("O", 1, 9), ("C", 1, 2), ("C", 0, 9)), "earlier than"),
            (events(("O", 0, 1)), "left open"),
            (events(("O", 8, 1), ("C", 8, 2)), "not listed"),
            ({"unit": "seconds", "samples": [[0], [1]], "weights": [0.1]}, "differ in number"),
        ):
            self.assert_damaged(speedscope(profile), phrase)
        for profile, phrase in (
            (events(("O", 0, 1), unit="furlongs"), "'furlongs'"),
            ({"unit": "none", "samples": [[0]], "weights": [-1]}, "negative"),
            (events(), "no samples"),
        ):
            self.assert_refused(["summary", self.save(speedscope(profile))], phrase)
