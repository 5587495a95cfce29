"""A stripped program's trace, named afterwards, against the trace of the unstripped one."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.case import ProgramTest

LIBRARY = """
#include <stdlib.h>
void *volatile packed;
static inline void pad(int size) { packed = malloc(size); }
__attribute__((noinline)) static void pack(int size) { pad(size); pad(size + 1); pad(size + 2); }
void encode(int size) { pack(size); pack(size + 10); pad(7); }
"""
PROGRAM = """
#include <signal.h>
#include <stdlib.h>
extern "C" void encode(int);
void *volatile kept;
volatile sig_atomic_t has_rung;
extern "C" unsigned ualarm(unsigned, unsigned);
__attribute__((noipa)) void *operator new(size_t size) { return kept = malloc(size); }
namespace shop {
inline void grow(int size) { kept = malloc(size); }
__attribute__((noinline)) void cache() { grow(1000); grow(2000); }
__attribute__((noinline)) void leak() { EDIT kept = new long; kept = new int; }
void ring(int) { grow(77); has_rung = 1; }
}
int main() {
    shop::cache(); shop::leak(); encode(100);
    signal(SIGALRM, shop::ring);
    ualarm(20000, 0);
    while (!has_rung) {}
    return 0;
}
"""
MODULES = "app", "libcodec.so"
WORKSHOP = tempfile.TemporaryDirectory(prefix="stackdive-test-")
HOME = Path(WORKSHOP.name)


def tool(*words):
    subprocess.run(words, cwd=HOME, check=True, capture_output=True)


def record(name):
    """heaptrack itself stores neither load addresses nor build ids."""
    tool("heaptrack", "-o", name, "./app")
    next(HOME.glob(f"{name}.*")).rename(HOME / name)


def build_program(edit="", flags=()):
    tool("c++", "-O2", "-g", *flags, f"-DEDIT={edit}", "-o", "app", "app.cpp", "-L.", "-lcodec", f"-Wl,-rpath,{HOME}")


def setUpModule():
    unittest.addModuleCleanup(WORKSHOP.cleanup)
    (HOME / "codec.c").write_text(LIBRARY)
    (HOME / "app.cpp").write_text(PROGRAM)
    (HOME / "debug").mkdir()
    tool("cc", "-O2", "-g", "-fPIC", "-shared", "-o", "libcodec.so", "codec.c")
    build_program()
    record("whole")
    for module in MODULES:
        tool("objcopy", "--only-keep-debug", module, f"debug/{module}.debug")
        tool("strip", module)
    record("stripped")


class Naming(ProgramTest):
    whole, stripped, debug = (str(HOME / name) for name in ("whole", "stripped", "debug"))

    def setUp(self):
        super().setUp()
        self.require("libdw")

    def own_stacks(self, *arguments):
        """Without the interrupted line, which differs from run to run, and the system's frames."""
        stacks = self.stacks(*arguments)
        return {
            re.sub(r"^main.*;(?=shop::ring)", "main;", stack): amount
            for stack, amount in stacks.items()
            if stack.startswith("main")
        }

    def replace_program(self):
        """Returns a sysroot with the recorded files, and their folder in it."""
        saved = self.folder / "root" / HOME.relative_to("/")
        saved.mkdir(parents=True)
        for module in MODULES:
            shutil.copy(HOME / module, saved)
        self.addCleanup(shutil.copy, saved / "app", HOME)
        build_program("kept = calloc(3, 5);")
        tool("strip", "app")
        return str(self.folder / "root"), str(saved)

    def test_debug_files_give_the_tree_and_lines_of_the_unstripped_program(self):
        for shape in ["--group=line", "--suppress=leak:operator new"], ["--fold-runtime"]:
            with self.subTest(shape):
                named = self.own_stacks(*shape, "--symbols", self.debug, self.stripped)
                self.assertEqual(named, self.own_stacks(*shape, self.whole))
                self.assertGreater(len(named), 2)
        self.assertEqual(named["main;shop::leak()"], 12)

    def test_rules_see_the_names_and_the_evidence_is_told(self):
        arguments = "--symbols", self.debug, self.stripped
        export = self.succeed("export", "--format=text", "--suppress=leak:shop::cache", *arguments)
        self.assertRegex(export.text, r"leak:shop::cache +suppresses 3\.00 kB")
        self.assertIn(f"--symbolize --symbols {self.debug}", export.text)
        self.assertRegex(export.messages, "the names in .*app.* rest on matching code")

    def test_a_module_with_names_and_lines_is_left_alone(self):
        self.assertEqual(self.succeed("summary", "--symbols", self.debug, self.whole).messages, "")

    def test_our_recording_gives_lines_to_a_library_whose_functions_are_all_exported(self):
        self.write("one.c", "void *malloc(unsigned long);\nvoid *kept;\nvoid one(void) { kept = malloc(9); }\n")
        self.write("main.c", "void one(void);\nint main(void) { one(); }\n")
        script = """cc -g -fPIC -shared -o libone.so one.c && cc -o main main.c -L. -lone -Wl,-rpath,$PWD &&
            objcopy --only-keep-debug libone.so one.dbg && objcopy -S --add-gnu-debuglink=one.dbg libone.so"""
        subprocess.run(script, shell=True, cwd=self.folder, check=True)
        self.succeed("record", "-o", "run", "--", "./main")
        self.assertEqual(self.stacks("--symbolize", "--group=line", "run.zst")["main;one (one.c:3)"], 9)

    def test_a_script_gets_names_only_by_asking(self):
        for options in [], ["--symbols", self.debug, "--no-symbolize"]:
            self.assertNotRegex(self.export("folded", *options, self.stripped), r"shop::|\+0x")

    def test_without_debug_files_functions_are_told_apart_by_their_start(self):
        symbols = subprocess.check_output(["nm", f"{self.debug}/app.debug"], text=True)
        start = int(re.search(r"(\w+) T _ZN4shop5cacheEv", symbols)[1], 16)
        stacks = self.stacks("--symbolize", self.stripped)
        self.assertEqual([size for stack, size in stacks.items() if stack.endswith(f";app+{start:#x}")], [3000])

    def test_without_the_program_lines_are_addresses(self):
        stacks = self.stacks("--group=line", "--sysroot", str(self.folder), self.stripped)
        sizes = {size for stack, size in stacks.items() if re.search(r"\[app\] \(0x\w+\)$", stack)}
        self.assertEqual(sizes, {1000, 2000, 8, 4, 77})
        self.assertNotIn("0x", self.export("folded", "--group=file", self.stripped))

    def test_each_unnamed_call_is_a_suspect_with_its_address(self):
        suspects = self.export_json("--view=suspects", "--min-percent=0", "--symbolize", self.stripped)["suspects"]
        offsets = {row["highest"]: row["offset"] for row in suspects}
        self.assertNotEqual(offsets[1000], offsets[2000])
        found = subprocess.check_output(["addr2line", "-Cife", f"{self.debug}/app.debug", offsets[2000]], text=True)
        self.assertIn("shop::cache", found)

    def test_a_library_at_two_addresses_is_not_called_another_build(self):
        text = subprocess.check_output(["zstd", "-dcf", self.stripped], text=True)
        strings = re.findall(r"^s \w+ (.*)", text, re.M)
        module = 1 + strings.index(str(HOME / "libcodec.so"))
        address = re.findall(rf"^i (\w+) {module:x}\b", text, re.M)[0]
        self.write("twice", text.replace(f"i {address} ", f"i {int(address, 16) + 0x100000:x} "))
        modules = self.export_json("--view=modules", "--symbolize", "twice")["modules"]
        library = next(row for row in modules if row["module"].endswith("libcodec.so"))
        self.assertEqual(library["names"], "unproven")
        self.assertIn("several addresses", library["problem"])

    def test_another_build_lends_no_name_and_matches_no_offset(self):
        root, saved = self.replace_program()
        export = self.succeed("export", "--format=folded", "--symbols", self.debug, self.stripped)
        self.assertRegex(export.messages, "no names for app: .*/app is another build")
        self.assertNotRegex(export.text, r"shop::|app\+0x")
        self.assertIn("encode;pack;pad", export.text)

        self.assertIn("shop::leak", self.export("folded", "--sysroot", root, "--symbols", self.debug, self.stripped))

        shutil.copy(f"{saved}/app", self.folder / "app-1.2")
        self.assertIn("shop::leak", self.export("folded", "--symbols=.", "--symbols", self.debug, self.stripped))

        record("edited")
        diff = self.export_json("--symbols", saved, "--diff", self.stripped, str(HOME / "edited"))
        rows = [row for row in diff["nodes"] if row["function"].startswith("app+0x")]
        self.assertEqual({row["status"] for row in rows}, {"new", "gone"})
        self.assertEqual(len({text for text in diff["warnings"] if text.startswith("app (build ")}), 2)

    def test_a_given_copy_goes_before_a_rebuilt_program_with_the_same_code(self):
        shutil.copy(HOME / "app", self.folder)
        self.addCleanup(shutil.copy, self.folder / "app", HOME)
        build_program(flags=["-Dcache=store"])
        folded = self.export("folded", "--symbols=.", "--symbols", self.debug, self.stripped)
        self.assertIn("shop::cache", folded)

    def test_print_takes_a_sysroot(self):
        report = self.succeed("print", "--sysroot", str(self.folder), "--symbols", self.debug, self.stripped)
        self.assertRegex(report.messages, "app lacks names .* its file is not here")

    def test_a_saved_rule_on_an_offset_is_doubted_where_it_matches(self):
        stacks = self.stacks("--symbolize", self.stripped)
        rule = "leak:^" + next(stack for stack, size in stacks.items() if size == 3000).split(";")[-1] + "$"
        self.write("known.supp", f"leak:^app+0x1$\n{rule}\n")
        arguments = "summary", "--suppressions=known.supp", self.stripped
        self.assertIn(f"{rule} matches by offset", self.succeed(*arguments, "--symbolize").messages)
        self.assertNotIn("by offset", self.succeed(*arguments).messages)

    def test_one_build_matches_itself_wherever_it_was_loaded(self):
        record("again")
        diff = self.export_json("--symbolize", "--diff", self.stripped, str(HOME / "again"))
        self.assertEqual([row["function"] for row in diff["nodes"] if "app" in row["function"]], [])
