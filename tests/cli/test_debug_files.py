"""The symbols layer on real compilers' files: finding them, reading them, and surviving them."""

import functools
import os
import random
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from support.addresses import addr2line, call_sites, look_up, tool
from support.case import ProgramTest

SOURCE = """
extern "C" void *malloc(unsigned long);
void *volatile kept;
#define INLINE inline __attribute__((always_inline))
namespace shop {
template <class Item> struct Shelf {
    INLINE void grow(int count) { kept = malloc(count * sizeof(Item)); }
    INLINE void stock(int count) {
        for (int i = 1; i < count; i++) { int twice = 2 * i; grow(twice); }
        grow(1);
    }
};
__attribute__((noinline)) void open(int count) {
    struct Clerk {
        __attribute__((noinline)) static void greet(int times) { Shelf<char>().stock(times); }
    };
    Shelf<long>().stock(count);
    Clerk::greet(count);
    kept = malloc(SIZE);
}
}
void unused(int count) { shop::Shelf<short>().stock(count); }
int main(int count, char **) { shop::open(count + 2); return !kept; }
"""
WORKSHOP = tempfile.TemporaryDirectory(prefix="stackdive-test-")
SOURCE_PATH = Path(WORKSHOP.name) / "shop.cpp"


def setUpModule():
    unittest.addModuleCleanup(WORKSHOP.cleanup)
    SOURCE_PATH.write_text(SOURCE)


@functools.cache
def build(*flags, compiler="g++", size=8):
    path = Path(tempfile.mkdtemp(dir=WORKSHOP.name)) / "shop"
    tool(compiler, "-O2", "-g", f"-DSIZE={size}", "-Wl,--build-id", *flags, "-o", path, SOURCE_PATH,
         cwd=path.parent)
    return path


def places(stacks):
    return [[place for _, place in stack] for stack in stacks]


def build_id(path):
    return re.search(r"Build ID: (\w+)", tool("readelf", "-n", path).stdout)[1]


def sections(path):
    """Each section's offset and size, by name."""
    rows = re.findall(r"\] (\.\S+) +\w+ +\w+ (\w+) (\w+)", tool("readelf", "-SW", path).stdout)
    return {name: (int(offset, 16), int(size, 16)) for name, offset, size in rows}


@functools.cache
def own_calls(path):
    """The calls that SOURCE makes, and their frames as read from the unstripped file."""
    sites = call_sites(path)
    sites = [site for site, stack in zip(sites, addr2line(sites, path)) if "shop.cpp" in stack[0][1]]
    return sites, look_up(sites, path).stacks


class DebugFileTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("libdw")
        self.require("libiberty")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.use(build())

    def use(self, whole):
        """Makes `svc`, which is stripped, and `vault/svc.debug`."""
        self.whole = whole
        Path("vault").mkdir(exist_ok=True)
        tool("objcopy", "--only-keep-debug", whole, "vault/svc.debug")
        tool("strip", "-o", "svc", whole)
        self.sites, self.expected = map(list, own_calls(whole))

    def ask(self, *options, module="svc"):
        return look_up(self.sites, *options, self.folder / module)

    def put(self, source, target):
        Path(target).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)

    def assert_named(self, answer):
        self.assertEqual((answer.stacks, answer.warnings), (self.expected, ""))
        self.assertIn("dwarf", answer.sources)

    def assert_unnamed(self, answer, phrase):
        self.assertEqual(answer.sources, {"none"})
        self.assertIn(phrase, answer.warnings)


class Reading(DebugFileTest):
    def assert_like_addr2line(self, path):
        sites, ours = own_calls(path)
        theirs = addr2line(sites, path)
        self.assertEqual(places(ours), places(theirs))
        self.assertEqual(max(map(len, ours)), 3)
        for our_stack, their_stack in zip(ours, theirs):
            for (our_name, _), (their_name, _) in zip(our_stack, their_stack):
                # GCC gives a local function no linkage name, for which addr2line asks .symtab.
                if our_name != "greet":
                    self.assertEqual(our_name, their_name)

    def test_gcc_agrees_with_addr2line(self):
        for flags in [], ["-gdwarf-4", "-no-pie", "-ffunction-sections", "-Wl,--gc-sections"]:
            with self.subTest(flags):
                self.assert_like_addr2line(build(*flags))

    def test_clang_agrees_with_addr2line(self):
        if not shutil.which("clang++"):
            self.skipTest("clang++ is missing")
        # addr2line 2.40 misses inlined calls in clang's DWARF 5, which must equal its DWARF 4.
        older = build("-gdwarf-4", compiler="clang++")
        self.assert_like_addr2line(older)
        self.use(older)
        self.assert_named(self.ask(module=build("-gdwarf-5", compiler="clang++")))

    def test_names_are_spelled_as_heaptrack_spells_them(self):
        program = build("-gdwarf-4", "-no-pie", "-ffunction-sections", "-Wl,--gc-sections")
        tool("heaptrack", "-o", "run", program)
        records = tool("zstd", "-dc", next(self.folder.glob("run.*"))).stdout.splitlines()
        texts = [None] + [line.split(" ", 2)[2] for line in records if line.startswith("s ")]
        rows = [[int(word, 16) for word in line.split()[1:]] for line in records if line[:2] == "i "]
        rows = [row for row in rows if texts[row[1]] == str(program) and len(row) > 3]
        recorded = [[(texts[row[i]], f"{texts[row[i + 1]]}:{row[i + 2]}")
                     for i in range(2, len(row), 3)] for row in rows]
        self.assertGreater(len(recorded), 5)
        self.assertEqual(look_up([row[0] for row in rows], program).stacks, recorded)

    def test_compressed_sections(self):
        for packing in "zlib", "zlib-gnu", "zstd":
            with self.subTest(packing):
                if packing not in tool("objcopy", "--help").stdout:
                    self.skipTest("this objcopy is too old")
                tool("objcopy", f"--compress-debug-sections={packing}", self.whole, "packed")
                self.assert_named(self.ask(module="packed"))

    def test_a_symbol_names_only_what_lies_within_its_size(self):
        library = build("-shared", "-fPIC")
        start, size = (int(word, 16) for word in re.search(
            r"(\w+) (\w+) T _ZN4shop4openEi", tool("nm", "-S", library).stdout).groups())
        for flag, source in ("--strip-debug", "symbols"), ("--strip-all", "exports"):
            tool("strip", flag, "-o", "lib.so", library)
            answer = look_up([start, start + size - 1, start + size, start - 1], "lib.so")
            named = [stack == [("shop::open(int)", "??:0")] for stack in answer.stacks]
            self.assertEqual(named, [True, True, False, False])
            self.assertEqual(answer.sources - {"none"}, {source})

    def test_split_units(self):
        tool("g++", "-O2", "-g", "-gsplit-dwarf", "-DSIZE=8", "-o", "split", SOURCE_PATH)
        self.assert_named(self.ask(module="split"))

        (part,) = self.folder.glob("*.dwo")
        in_main = next(i for i, stack in enumerate(self.expected) if stack[0][0] == "main")
        self.sites.insert(0, self.sites[in_main])
        self.expected.insert(0, self.expected[in_main])
        self.assert_named(self.ask("-t", part, module="split"))

        part.unlink()
        self.assertIn("is missing or of another build", self.ask(module="split").warnings)
        os.mkfifo(part)
        answer = self.ask(module="split")
        self.assertIn("not a regular file", answer.warnings)
        self.assertEqual(answer.sources, {"symbols"})

    def test_discarded_code_lends_no_line(self):
        # At address 0, this function reaches past the start of the code that is kept.
        self.write("gc.c", "volatile int v;\nint main(void) { v = 1; v = 2; v = 3; return v; }\n"
                   "void dropped(void) {\n" + "v = 7;\n" * 1000 + "}\n")
        tool("cc", "-g", "-pie", "-fPIE", "-ffunction-sections", "-Wl,--gc-sections", "-ogc", "gc.c")
        start, size = (int(word, 16) for word in re.search(
            r"(\w+) (\w+) T main", tool("nm", "-S", "gc").stdout).groups())
        for (function, place), in look_up(range(start, start + size), "gc").stacks:
            self.assertEqual(function, "main")
            self.assertIn(place, ["??:0", f"{self.folder}/gc.c:2"])

    def test_cancelling_ends_the_names(self):
        answer = self.ask("-c", module=self.whole)
        self.assertEqual(answer.stacks, self.expected[:1] + [[]] * (len(self.sites) - 1))


class Finding(DebugFileTest):
    def test_by_build_id(self):
        self.assertEqual(self.ask()[::2], ({"none"}, ""))
        id = build_id("svc")
        by_id = f".build-id/{id[:2]}/{id[2:]}.debug"
        for root, place in ("tree", by_id), ("package", f"usr/lib/debug/{by_id}"), ("flat", "any"):
            with self.subTest(root):
                self.put("vault/svc.debug", f"{root}/{place}")
                self.assert_named(self.ask("-r", "nowhere", "-r", root))

    def test_a_debug_file_alone_is_enough(self):
        id = build_id("svc")
        self.put(build(size=9), "svc")
        self.assert_named(self.ask("-r", "vault", "-i", id))
        self.assertEqual(self.ask("-i", id).sources, {"none"})

    def test_by_link_and_checksum(self):
        self.use(build("-Wl,--build-id=none"))
        self.assert_unnamed(self.ask("-r", "vault"), "no build id")
        os.rename("vault/svc.debug", "linked")
        tool("objcopy", "--add-gnu-debuglink=linked", "svc")
        for place in ".debug/linked", f"vault{self.folder}/linked", "vault/linked":
            with self.subTest(place):
                os.renames("linked", place)
                self.assert_named(self.ask("-r", "vault"))
                os.rename(place, "linked")
        self.assert_named(self.ask())
        self.write("linked", Path("linked").read_bytes() + b"\0")
        self.assert_unnamed(self.ask(), "another build, by its checksum")

    def test_another_build_lends_no_name(self):
        id = build_id("svc")
        for place in "svc.debug", "svc", f".build-id/{id[:2]}/{id[2:]}.debug":
            with self.subTest(place):
                self.put(build(size=9), f"other/{place}")
                self.assert_unnamed(self.ask("-r", "other"), f"{place}: another build")
                self.assert_named(self.ask("-r", "other", "-r", "vault"))
                shutil.rmtree("other")

    def test_a_sysroot_hides_this_machine(self):
        self.put(self.whole, "here")
        self.assert_unnamed(self.ask("-s", "root", module="here"), "No such file")

        below = Path(f"root{self.folder}")
        self.put("svc", below / "svc")
        self.put("vault/svc.debug", f"root/usr/lib/debug{self.folder}/svc.debug")
        self.assert_named(self.ask("-s", "root/"))

        (below / "absolute").symlink_to(self.folder / "here")
        (below / "climbing").symlink_to("../" * 30 + f"{self.folder}/here")
        (below / "loop").symlink_to("loop")
        self.assert_unnamed(self.ask("-s", "root", module="loop"), "not a regular file")
        for link in "absolute", "climbing":
            self.assert_unnamed(self.ask("-s", "root", module=link), "No such file")
        self.put(self.whole, below / "here")
        for link in "absolute", "climbing":
            self.assert_named(self.ask("-s", "root", module=link))

    def test_files_shared_by_dwz(self):
        if not shutil.which("dwz"):
            self.skipTest("dwz is missing")
        self.put(build(size=9), "twin")
        tool("dwz", "-m", "common", "-M", self.folder / "common", "vault/svc.debug", "twin")
        self.assert_named(self.ask("-r", "vault"))
        os.rename("common", "vault/renamed")
        os.mkfifo("common")
        self.assert_named(self.ask("-r", "vault"))

        os.remove("vault/renamed")
        answer = self.ask("-r", "vault")
        self.assertIn("inlined functions are missing", answer.warnings)
        self.assertEqual([stack[-1][1] for stack in answer.stacks],
                         [stack[-1][1] for stack in self.expected])
        self.assertIn("shop::open(int)", [stack[-1][0] for stack in answer.stacks])


class Damage(DebugFileTest):
    def test_only_regular_elf_files_are_opened(self):
        os.mkfifo("fifo")
        for name in "fifo", "vault":
            self.assert_unnamed(self.ask(module=name), "not a regular file")
        self.assert_unnamed(self.ask(module=self.write("script", "#!/bin/sh\n")), "not an ELF file")
        os.mkfifo("vault/pipe")
        self.assert_named(self.ask("-r", "vault"))

    def test_a_cut_file_gets_a_warning(self):
        whole = Path("vault/svc.debug").read_bytes()
        for length in [0, 10, 63, 64, len(whole) - 1, *range(100, len(whole), len(whole) // 12)]:
            self.write("vault/svc.debug", whole[:length])
            self.assert_unnamed(self.ask("-r", "vault"), "svc takes no names from vault/svc.debug")

    def test_a_file_may_shrink_while_it_is_used(self):
        self.assert_named(self.ask("-r", "vault", "-t", "vault/svc.debug"))

    def test_damaged_dwarf_leaves_the_symbols(self):
        whole = self.whole.read_bytes()
        for name in ".debug_info", ".debug_abbrev", ".debug_str":
            with self.subTest(name):
                start, size = sections(self.whole)[name]
                self.write("bad", whole[:start] + b"\xff" * size + whole[start + size:])
                answer = self.ask(module="bad")
                self.assertEqual(answer.sources, {"symbols"})
                self.assertIn("bad: its debug information is damaged", answer.warnings)

    def test_random_damage_is_survived(self):
        whole = self.whole.read_bytes()
        parts = [(0, 800), (len(whole) - 2400, 2400)]
        parts += [part for name, part in sections(self.whole).items()
                  if re.search("debug|sym|strtab|note", name)]
        chance = random.Random(1)
        for _ in range(int(os.environ.get("DAMAGE_ROUNDS", 80))):
            damaged = bytearray(whole)
            start, size = chance.choice(parts)
            for _ in range(chance.choice([1, 4, 30])):
                damaged[start + chance.randrange(size)] = chance.choice([0, 255, chance.randrange(256)])
            self.assertEqual(len(self.ask(module=self.write("bad", damaged)).stacks), len(self.sites))
