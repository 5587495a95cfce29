"""Several files as one run, and the thread filter and threads view on them."""

import resource
import shlex

from support import ProgramTest, heaptrack

RANKS = [
    "+1000 main;solve\n rss 10\n @10\n -1000 main;solve\n +7 main;log\n rss 4\n @20",
    "rss 1\n @10\n +300 main;solve\n +50 main;log\n rss 20\n @40",
    "+64x2 main;wait\n rss 2\n @5",
]
PAGE = 4096


class MergeCase(ProgramTest):
    def setUp(self):
        super().setUp()
        self.files = [self.write(f"rank{i}.txt", heaptrack(text)) for i, text in enumerate(RANKS)]

    def threads(self, *arguments):
        return self.export_json("--view=threads", *arguments)

    def labels(self, *arguments):
        rows = sorted(self.threads(*arguments)["threads"], key=lambda row: row["index"])
        return [row["label"] for row in rows]


class Merging(MergeCase):
    def test_every_metric_is_the_sum_of_the_files(self):
        for options in [], ["--time=2ms.."], ["--time=..15ms"]:
            parts = [self.totals(*options, name) for name in self.files]
            expected = {metric: sum(part[metric] for part in parts) for metric in parts[0]}
            self.assertEqual(self.totals(*options, *self.files), expected)

    def test_equal_stacks_meet(self):
        expected = {"main;solve": 300, "main;log": 57, "main;wait": 128}
        self.assertEqual(self.stacks(*self.files), expected)

    def test_files_become_processes_in_argument_order(self):
        rows = self.threads(*reversed(self.files))["threads"]
        named = {row["process"]: row["label"] for row in rows}
        self.assertEqual(named, {0: "rank2.txt", 1: "rank1.txt", 2: "rank0.txt"})

    def test_labels_keep_directories_only_where_names_repeat(self):
        (self.folder / "node").mkdir()
        inner = self.write("node/rank0.txt", heaptrack(RANKS[0]))
        self.assertEqual(self.labels(inner, "rank1.txt"), ["rank0.txt", "rank1.txt"])
        self.assertEqual(self.labels(inner, "rank0.txt"), [inner, "rank0.txt"])

    def test_rss_is_summed(self):
        summary = self.summary(*self.files)
        self.assertEqual((summary["files"], summary["tracks"]), (3, 3))
        self.assertEqual(summary["peak_rss"], (10 + 20 + 2) * PAGE)
        [rss] = summary["counters"]
        self.assertEqual((rss["first"], rss["last"]), (13 * PAGE, 26 * PAGE))

    def test_hundreds_of_files_need_few_descriptors(self):
        names = [self.write(f"{i}.txt", heaptrack(f"+{i + 1} main")) for i in range(300)]
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (100, limits[1]))
        self.assertEqual(self.totals(*names)["leaked"], 300 * 301 // 2)
        self.assertEqual(self.totals("--threads=299", *names)["leaked"], 300)

    def test_the_first_unusable_file_is_named(self):
        self.assert_refused(["summary", *self.files, "absent.a", "absent.b"], "absent.a")
        self.assert_refused(["summary", "-", "-"], "only once")

    def test_a_merge_can_be_the_newer_side_of_a_diff(self):
        self.assertEqual(self.totals("--diff", "rank0.txt", *self.files)["leaked"], 478)


class Filtering(MergeCase):
    def test_one_kept_file_reads_like_that_file_alone(self):
        rules = "--suppress=leak:log", "--suppress=hide:wait"
        kept = self.summary(*rules, "--threads=1", *self.files)
        alone = self.summary(*rules, "rank1.txt")
        for field in "metrics", "rules", "tracks", "peak_rss":
            self.assertEqual(kept[field], alone[field], field)
        for view in "sizes", "suspects", "functions":
            kept = self.export_json(f"--view={view}", "--threads=1", *self.files)
            self.assertEqual(kept[view], self.export_json(f"--view={view}", "rank1.txt")[view])

    def test_a_short_file_is_judged_over_its_own_time(self):
        steps = "".join(f"+1000 main;grow\n @{time}\n" for time in range(1, 100))
        short, long = self.write("a.txt", heaptrack(steps)), self.write("b.txt", heaptrack("@5000"))
        for options in [], ["--threads=0"]:
            [suspect] = self.export_json("--view=suspects", *options, short, long)["suspects"]
            self.assertEqual([suspect], self.export_json("--view=suspects", short)["suspects"])

    def test_showing_comes_before_hiding_in_any_order(self):
        options = "--hide-threads=/k1/", "--threads=1", "--threads=2"
        self.assertEqual(self.labels(*options, *self.files), ["rank2.txt"])

    def test_a_filter_that_leaves_nothing_names_what_exists(self):
        arguments = ["summary", "--threads=7:", *self.files]
        self.assert_refused(arguments, "leaves nothing", "processes 0:2 and thread 0", "rank0.txt")

    def test_a_bad_pattern_is_refused_before_loading(self):
        self.assert_refused(["summary", "--threads=0:x", "absent"], "--threads", "not a number")
        self.assert_refused(["summary", "--hide-threads=::0", "absent"], "stride is 0")

    def test_the_reproduce_line_writes_the_same_bytes(self):
        arguments = "--view=threads", "--threads=/rank[01]/", "--hide-threads=0,", *self.files
        command = shlex.split(self.export_json(*arguments)["reproduce"])
        self.assertEqual(self.succeed(*command[1:]).text, self.export("json", *arguments))


class ThreadsView(MergeCase):
    def test_idle_tracks_count_towards_minimum_and_mean(self):
        result = self.threads("--subtree=main;log", *self.files)
        self.assertEqual([result[key] for key in ("minimum", "mean", "maximum")], [0, 19, 50])
        self.assertEqual([row["total"] for row in result["threads"]], [50, 7, 0])

    def test_kept_tracks_are_numbered_densely(self):
        lines = self.export("csv", "--view=threads", "--hide-threads=0", *self.files).splitlines()
        self.assertEqual(lines[0], "total,share,index,process,thread,label")
        self.assertEqual(lines[2], "128,26.7782,1,2,0,rank2.txt")

    def test_people_get_the_figures_too(self):
        self.assertIn("maximum     350 B", self.export("text", "--view=threads", *self.files))
        self.assertIn("**minimum:** 7 B", self.export("markdown", "--view=threads", *self.files))

    def test_a_diff_is_refused(self):
        self.assert_refused(["export", "--view=threads", "--diff", *self.files], "--diff")


class OtherFormats(MergeCase):
    def test_decimals_that_differ_are_brought_to_one_scale(self):
        whole, fraction = self.write("a.folded", "main;f 2\n"), self.write("b.folded", "main 0.25\n")
        for files in (whole, fraction), (fraction, whole):
            self.assertEqual(self.export_json(*files)["total"], 2.25)

    def test_files_without_a_common_metric_are_named(self):
        other = self.write("cpu.folded", "main;f 2\n")
        self.assert_refused(["summary", *self.files, other], "rank0.txt and cpu.folded")
