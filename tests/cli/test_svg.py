"""The flame graph as a file."""

import shlex
from xml.etree import ElementTree

from support import HeaptrackTrace, ProgramTest, heaptrack
from support.pprof import Profile

SVG = "{http://www.w3.org/2000/svg}"
TRACE = """
    +600 main;serve;parse in /lib/libjson.so
    +150 main;serve;render
    +249 main;boot
    +1 main;speck
"""


class Svg(ProgramTest):
    def picture(self, *arguments):
        return ElementTree.fromstring(self.succeed("export", "--format", "svg", *arguments).output)

    def groups(self, picture):
        return {group.get("data-name"): group for group in picture.find(".//*[@id='graph']")}

    def places(self, picture):
        """{name: (x, width)}"""
        return {
            name: (float(group[1].get("x")), float(group[1].get("width")))
            for name, group in self.groups(picture).items()
        }

    def facts(self, picture):
        lines = ("".join(text.itertext()) for text in picture.iter(f"{SVG}text") if len(text))
        return {line[:12].strip(): line[12:] for line in lines}

    def test_boxes_are_as_wide_as_their_costs(self):
        picture = self.picture(self.write("trace", heaptrack(TRACE)))
        self.assertEqual(
            self.places(picture),
            {
                "main": (0, 1200),
                "serve": (0, 900),
                "parse": (0, 720),
                "render": (720, 180),
                "boot": (900, 298.8),
            },
        )
        groups = self.groups(picture)
        self.assertEqual(groups["parse"][0].text, "parse\n600 B, 60.0%\nin /lib/libjson.so")
        self.assertNotEqual(groups["parse"][1].get("fill"), groups["main"][1].get("fill"))
        self.assertEqual(self.facts(picture)["pruned"], "1 B in 1 branch below 0.5%")

    def test_it_reproduces_and_gives_its_warnings(self):
        self.write("trace", bytes(heaptrack(TRACE)) + b"+")
        picture = self.picture("--invert", "--suppress", "leak:" + "long" * 60, "trace")
        facts = self.facts(picture)
        self.assertIn("warning", facts)
        again = self.picture(*shlex.split(facts["reproduce"])[4:])
        self.assertEqual(ElementTree.tostring(again), ElementTree.tostring(picture))

    def test_in_a_diff_growth_and_shrinkage_both_take_room(self):
        self.write("before", heaptrack("+50 main;up\n+300 main;down\n+999 main;same"))
        self.write("after", heaptrack("+350 main;up\n+200 main;down\n+999 main;same"))
        picture = self.picture("--diff", "before", "after")
        self.assertEqual(
            self.places(picture), {"main": (0, 1200), "up": (0, 900), "down": (900, 300)}
        )
        groups = self.groups(picture)
        self.assertIn("-100 B, from 300 B to 200 B", groups["down"][0].text)
        self.assertEqual(groups["main"][1].get("fill"), groups["up"][1].get("fill"))
        self.assertNotEqual(groups["down"][1].get("fill"), groups["up"][1].get("fill"))
        self.assertEqual(self.places(self.picture("--diff", "after", "after")), {})

    def test_hostile_names_stay_text(self):
        markup = ']]></text><script>alert("&")</script>'
        trace = HeaptrackTrace(command=markup)
        trace.allocate([markup, b"a\xff\xed\xa0\x80\x01\xef\xbf\xbe"], 8)
        picture = self.picture("--full-names", self.write("trace", trace))
        self.assertEqual(list(self.groups(picture)), [markup, r"a\xff\xed\xa0\x80\x01\xef\xbf\xbe"])
        self.assertEqual(len(list(picture.iter(f"{SVG}script"))), 1)
        self.assertIn(markup, picture.find(f"{SVG}title").text)

    def test_a_deep_stack_ends_at_a_height_that_can_be_rendered(self):
        picture = self.picture(self.write("trace", heaptrack("+8 main" + ";walk" * 3000)))
        self.assertLess(int(picture.get("height")), 32767)
        self.assertIn("past depth 1000", self.facts(picture)["pruned"])

    def test_go_is_coloured_by_package(self):
        names = ["main.main", "main.(*T).run", "net/http.Get", "a.io/b/c.Map[x/y.Z]", "a.io/b/c.f"]
        for suffix, shades in (".go", [0, 0, 2, 3, 3]), (".c", [0] * 5):
            profile = Profile("cpu/count").add(";".join(f"{name} at f{suffix}:1" for name in names), 1)
            picture = self.picture(self.write("profile", profile))
            fills = [self.groups(picture)[name][1].get("fill") for name in names]
            self.assertEqual([fills.index(fill) for fill in fills], shades)
            self.assertEqual("b/c" in (text.text for text in picture.iter(f"{SVG}text")), suffix == ".go")
