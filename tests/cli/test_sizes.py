"""The histogram of allocation sizes."""

import random

from support import HeaptrackTrace, ProgramTest, heaptrack


class SizesTest(ProgramTest):
    def test_bins_match_a_naive_count(self):
        generator = random.Random(1)
        trace = HeaptrackTrace()
        allocations = []
        for time in range(100):
            for _ in range(20):
                stack = generator.choice(["main;a", "main;a;x", "main;b;x"])
                size = (1 << generator.randrange(34)) + generator.randint(-1, 1)
                trace.allocate(stack, size)
                if generator.random() < 0.5:
                    trace.free(stack, size)
                allocations.append((time, stack, size))
            trace.clock(time + 1)
        self.write("run", trace)

        queries = {
            "": lambda time, stack: True,
            "--subtree main;a": lambda time, stack: ";a" in stack,
            "--invert --subtree x": lambda time, stack: ";x" in stack,
            "--suppress hide:b": lambda time, stack: ";b" not in stack,
            "--suppress leak:b": lambda time, stack: True,
            "--time 20ms..70ms": lambda time, stack: 20 <= time < 70,
        }
        for query, is_counted in queries.items():
            with self.subTest(query):
                sizes = [size for time, stack, size in allocations if is_counted(time, stack)]
                rows = self.export_json("--view", "sizes", *query.split(), "run")["sizes"]
                self.assertEqual(sum(row["count"] for row in rows), len(sizes))
                for row in rows:
                    inside = [size for size in sizes if row["from"] <= size <= row["to"]]
                    self.assertEqual((row["count"], row["bytes"]), (len(inside), sum(inside)))

    def test_formats(self):
        self.write("run", heaptrack("+8x3 main\n+20 main"))
        self.assertEqual(
            self.export("csv", "--view", "sizes", "run").split(),
            ["from,to,count,bytes", "0,8,3,24", "9,16,0,0", "17,32,1,20"],
        )
        self.assertRegex(self.export("text", "--view", "sizes", "run"), r"17 +32 +1 +25.0% +20 B")
        self.assertIn("| 17 | 32 | 1 |", self.export("markdown", "--view", "sizes", "run"))
