"""Folded stacks as input."""

from support import ProgramTest


class Folded(ProgramTest):
    def read(self, text, *arguments):
        """The stacks as they are exported again, from a file that causes no warning."""
        name = self.write("stacks", text)
        self.assertEqual(self.summary(name)["warnings"], [])
        return sorted(self.export("folded", name, *arguments).splitlines())

    def test_equal_stacks_add_up(self):
        text = "# interval: 100\nmain;f(int, char) 3\r\n\n main \t 2 \nmain;f(int, char) 4\n 1"
        self.assertEqual(self.read(text), ["(no stack) 1", "main 2", "main;f(int, char) 7"])

    def test_decimals_are_exact(self):
        self.assertEqual(self.read("a;b 0.1\na;b 0.2\na 7.125\n"), ["a 7.125", "a;b 0.3"])
        self.assertEqual(self.read("a 0.30000000000000004\nb 0.9999999999\n"), ["a 0.3", "b 1"])

    def test_files_with_different_decimals_compare(self):
        self.write("old", "a;b 2\n")
        self.assertEqual(self.read("a;b 2.25\n", "--diff", "old"), ["a;b 2 2.25"])

    def test_large_counts(self):
        self.write("stacks", "a 4000000000000000.123456\n")
        self.assertIn("rounded to 3 decimals", self.summary("stacks")["warnings"][0])
        for text in (f"a {10**30}\n", f"a {2**61}\n" * 9, f"a {2**61}\nb {2**61}\n"):
            self.assert_refused(["summary", self.write("stacks", text)], "2^62")

    def test_suffixes_become_modules(self):
        self.assertEqual(self.read("run_[j];get_[i];read_[k] 1\n"), ["run;get;read 1"])
        rows = self.export_json("--view", "functions", "stacks")["functions"]
        modules = {row["function"]: row["module"] for row in rows}
        self.assertEqual(modules, {"run": "[jit]", "get": "[jit]", "read": "[kernel]"})

    def test_two_counts_are_before_and_after(self):
        text = "main;parse 31 56\nmain;gone 4 0\n"
        self.assertEqual(self.read(text), ["main;parse 56"])
        self.assertEqual(self.totals("stacks"), {"after": 56, "before": 35, "change": 21})
        self.assertEqual(self.read(text, "--metric", "change"), ["main;gone -4", "main;parse 25"])

    def test_a_name_may_end_in_a_number(self):
        self.read("app;Thread 12 40\napp;main 2\n")
        self.assertEqual(self.totals("stacks"), {"count": 42})

    def test_a_differential_file_that_lost_a_count(self):
        self.write("stacks", "a;b 1 2\n" * 3 + "a;c 5")
        self.assertEqual(self.totals("stacks")["after"], 6)
        self.assertIn("cut off", self.summary("stacks")["warnings"][0])
        self.write("stacks", "a;b 1 2\n" * 3 + "a;c 5\n")
        self.assertIn("line 4", self.summary("stacks")["warnings"][0])

    def test_bad_lines_are_counted(self):
        self.write("stacks", "a;b 1\nno count\na;c 12V.43\na;d 2\n")
        self.assertEqual(self.totals("stacks"), {"count": 3})
        self.assertIn("2 bad lines, the first being line 2", self.summary("stacks")["warnings"][0])

    def test_a_first_line_longer_than_what_is_inspected(self):
        self.assertEqual(self.totals(self.write("stacks", "call;" * 90_000 + "x 5\n")), {"count": 5})

    def test_our_export_reads_back(self):
        frames = "\t1 worker 12 (/opt/mill)\n\t2 # Lpool;::run (/opt/mill)\n"
        self.write("perf.txt", "mill 70 5.000000: 40 cycles:\n" + frames)
        self.read(self.export("folded", "perf.txt"))
        self.assertEqual(self.totals("stacks"), {"count": 40})

        self.write("signed", "a;b 4 1.5\n")
        self.read(self.export("folded", "signed", "--metric", "change"))
        self.assertEqual(self.totals("stacks"), {"count": -2.5})

    def names(self, text):
        rows = self.export_json("--view", "functions", self.write("stacks", text))["functions"]
        return {row["function"] for row in rows}

    def test_counts_may_have_exponents(self):
        self.assertEqual(self.read("a;b 1.5e+06\na;c 500000\n"), ["a;b 1500000", "a;c 500000"])
        text = "a 1E3\nb 2.5e-05\nc 1.23456789012e+10\nd 1e-300\n"
        expected = ["a 1000", "b 0.000025", "c 12345678901.2"]
        self.assertEqual(self.read(text), expected)
        self.assertEqual(self.read("a;b 1e+06 2e+06\n", "--metric", "change"), ["a;b 1000000"])
        self.assert_refused(["summary", self.write("stacks", "a;b 1e+30\n")], "2^62")

    def test_a_rust_array_type_is_part_of_its_frame(self):
        for name in (
            "fill::<[u8; 16]>",
            "<impl Default for [T; _]>::default",
            "zip::<[[f32; 4]; 4], ([u8; N], &[u8])>",
            "get::<[([u8; 2], [u8; 3]); 4]>",
        ):
            with self.subTest(name):
                self.assertEqual(self.names(f"main;{name};leaf 3\n"), {"main", name, "leaf"})
                exported = self.export("folded", "stacks")
                self.assertEqual(exported.count(";"), 2)
                self.assertEqual(self.names(exported), {"main", name, "leaf"})

    def test_other_brackets_do_not_join_frames(self):
        names = ["run([Ljava/lang/String", "[libc.so]", " a]", "[pid: 12]", "f[", "g]"]
        self.assertEqual(self.names(";".join(names) + " 1\n"), set(names))

    def test_a_title_is_skipped_with_a_word(self):
        for title in "Profile from build 1234", "Samples: 42", "My profile", "CPU\n\nof\nbuild no. 7":
            for counts, metric in ("", "count"), ("1 ", "after"):
                with self.subTest(title=title, metric=metric):
                    self.write("stacks", f"{title}\nmain;parse {counts}30\nmain {counts}12\n")
                    self.assertEqual(self.totals("stacks")[metric], 42)
                    warnings = self.summary("stacks")["warnings"]
                    self.assertIn("line 1 is skipped as a title", warnings[0])
                    self.succeed("check", "--max", f"{metric}=42", "stacks")

    def test_a_first_thread_or_thunk_is_counted(self):
        for name in "GC worker", "VM Thread", "Web Content", "non-virtual thunk to f":
            with self.subTest(name):
                self.write("stacks", f"{name} 500\nmain;a 3\n")
                self.assertEqual(self.totals("stacks"), {"count": 503})
                self.succeed("check", "--max", "count=503", "stacks")

    def test_a_line_that_may_be_either_is_counted_and_stops_check(self):
        for name in "Signal Catcher", "My service", "io pool:", "JIT build":
            with self.subTest(name):
                self.write("stacks", f"{name} 500\nmain;a 3\nVM Thread 1\n")
                self.assertEqual(self.totals("stacks"), {"count": 504})
                self.assertIn("may be a title", self.summary("stacks")["warnings"][0])
                for limit, status in (100, 1), (1000, 2):
                    self.assertEqual(self.stackdive("check", "--max", f"count={limit}", "stacks").status, status)

    def test_a_title_is_skipped_whatever_follows(self):
        self.write("stacks", "Profile from build 1234\nVM Thread 1\nmain;a 3\nmain;b 3\n")
        self.assertEqual(self.totals("stacks"), {"count": 7})

    def test_a_first_stack_of_several_words_is_no_title(self):
        for text in (
            "GC worker 5\nmain;f 1\nGC worker;mark 1\n",
            "GC worker 4\nmain;f 1\nmain 1\nVM Thread 1\n",
            "operator new 5\nmain;f 2\n",
            "main;f 1\nmain;at 1e+06 1\nGC worker 5\n",
        ):
            with self.subTest(text):
                self.read(text)
                self.read(self.export("folded", "stacks"))
                self.assertEqual(self.totals("stacks"), {"count": 7})
