"""The call graph as tables, and as Graphviz draws it."""

import re
import shlex
import subprocess
from xml.etree import ElementTree

from support import ProgramTest, heaptrack

TRACE = """
+900 main;serve;load
@1000
+98 main;walk;visit;walk;visit;walk;load
+2 main;tiny
@2000
"""


class Graph(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("app", heaptrack(TRACE))

    def edges(self, *arguments, fields=("weight",)):
        rows = self.export_json("--view", "graph", *arguments)["edges"]
        return [(row["from"], row["to"], *(row[field] for field in fields)) for row in rows]

    def drawn_texts(self, *arguments):
        dot = self.export("dot", *arguments).encode()
        drawn = subprocess.run(["dot", "-Tsvg"], input=dot, capture_output=True, check=True)
        self.assertEqual(drawn.stderr, b"")
        texts = ElementTree.fromstring(drawn.stdout).iter("{http://www.w3.org/2000/svg}text")
        return [text.text.replace("\xa0", " ") for text in texts]

    def test_a_subtree_hangs_from_the_root(self):
        path = ["<root>", "walk", "visit", "walk(1)", "load", "<bottom>"]
        self.assertCountEqual(
            self.edges("--subtree", "main;walk", "app"),
            [(caller, callee, 98) for caller, callee in zip(path, path[1:])],
        )

    def test_inverting_keeps_the_direction_of_calls(self):
        self.assertEqual(self.edges("--invert", "app"), self.edges("app"))
        self.assertEqual(
            self.edges("--invert", "--subtree", "tiny", "app"),
            [("<root>", "main", 2), ("main", "tiny", 2), ("tiny", "<bottom>", 2)],
        )

    def test_ranges_and_transforms_apply(self):
        self.assertEqual(self.edges("--time", "1..", "app")[0], ("<root>", "main", 100))
        self.assertIn(("main", "load", 900), self.edges("--merge", "serve", "app"))

    def test_a_diff_has_both_sides_and_no_unchanged_edges(self):
        self.write("new", heaptrack(TRACE.replace("+98", "+50")))
        edges = self.edges("--diff", "app", "new", fields=("weight", "before", "after"))
        self.assertIn(("load", "<bottom>", -48, 998, 950), edges)
        self.assertNotIn("serve", [edge[1] for edge in edges])
        self.assertIn("998 B to 950 B", self.drawn_texts("--diff", "app", "new"))

    def test_people_are_told_what_is_pruned(self):
        for format_name in "text", "markdown", "dot":
            with self.subTest(format_name):
                text = self.export(format_name, "--view", "graph", "app")
                self.assertIn("2 B in 2 edges below 0.5%", text)
                self.assertNotIn("tiny", text)
        self.assertIn("main,tiny,2,", self.export("csv", "--view", "graph", "app"))

    def test_dot_implies_the_graph_and_reproduces(self):
        self.succeed("export", "-o", "app.dot", "app")
        dot = (self.folder / "app.dot").read_text()
        command = shlex.split(re.search(r"// reproduce +(.*)", dot)[1])
        self.assertEqual(self.succeed(*command[1:]).text, dot)
        self.assert_refused(["export", "--view=tree", "--format=dot", "app"], "as dot")

    def test_a_crowded_picture_is_pruned_harder_unless_told_otherwise(self):
        stacks = [";".join(f"f{branch}_{depth}" for depth in range(20)) for branch in range(80)]
        self.write("wide", heaptrack("+20 big\n" + "\n".join(f"+1 {stack}" for stack in stacks)))
        self.assertIn("80 B in 1,680 edges below 2%", self.export("dot", "wide"))
        self.assertNotIn("pruned", self.export("dot", "--min-percent=0.5", "wide"))

    def test_hostile_names_stay_text(self):
        names = ['a"]; x -> y [b="', "\\N\\G\\", "&lt;b&gt;", "é日本"]
        trace = heaptrack("", command='./app "\\" */')
        trace.allocate([*names, b"\xff\x1b[2J", "w" * 40000], 10)
        texts = self.drawn_texts("--full-names", self.write("odd", trace))
        for name in [*names, "\\xff\\x1b[2J", 'command     ./app "\\" */']:
            self.assertIn(name, texts)

    def test_warnings_are_in_the_picture(self):
        self.write("cut", bytes(heaptrack(TRACE))[:-2])
        self.assertTrue(any(text.startswith("warning") for text in self.drawn_texts("cut")))
