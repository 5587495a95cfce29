"""A stripped program's trace gets the names that heaptrack gives the unstripped one's, or none."""

import re
import shutil
import subprocess
from collections import Counter

from support import ProgramTest
from support.stripping import C_LIBRARY, C_PROGRAM, CPP_PROGRAM, RUST_PROGRAM

C_EDIT = "for (volatile int spin = 0; spin < 3; spin++) {}"
RUST_EDIT = "for spin in 0..3 { super::opaque(spin); }"

# Their addresses change from run to run.
UNNAMED_SYSTEM_FRAME = r"[^;]*(libc\.so|libstdc\+\+\.so|ld-linux)[^;]*"


class StrippedPrograms(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("libdw")

    def run_tool(self, *command):
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def build(self, sources, commands, edit=""):
        for name, text in sources.items():
            self.write(name, text.replace("EDIT", edit))
        for command in commands:
            if not shutil.which(command.split()[0]):
                self.skipTest(f"{command.split()[0]} is not installed")
            self.run_tool(*command.split())

    def strip(self, module):
        """Leaves its debug file in the folder `debug`, under its build id."""
        notes = self.run_tool("readelf", "--notes", module)
        first, rest = re.search(r"Build ID: (..)(\w+)", notes).groups()
        folder = self.folder / "debug" / ".build-id" / first
        folder.mkdir(parents=True, exist_ok=True)
        self.run_tool("objcopy", "--only-keep-debug", module, folder / f"{rest}.debug")
        self.run_tool("strip", module)

    def record_plainly(self, name):
        self.run_tool("heaptrack", "-o", name, "./svc")
        return next(self.folder.glob(f"{name}.*")).name

    def lines(self, *arguments):
        """Every stack, with its inlined frames and the file and line of each."""
        lines = Counter()
        for stack, size in self.stacks("--metric", "allocated", "--group", "line", *arguments).items():
            lines[re.sub(UNNAMED_SYSTEM_FRAME, "system", stack)] += size
        return dict(lines)

    def assert_unnamed(self, functions, *arguments):
        text = " ".join(self.lines(*arguments))
        self.assertEqual([name for name in functions if name in text], [], text)

    def check(self, sources, commands, functions, edit=C_EDIT):
        modules = [command.split()[-1] for command in commands]
        self.build(sources, commands)
        expected = self.lines(self.record_plainly("whole"))
        for name in [*functions, *(f"{source}:" for source in sources)]:
            self.assertIn(name, " ".join(expected))

        for module in modules:
            self.strip(module)
        plain = self.record_plainly("plain")
        self.succeed("record", "-o", "ours", "./svc")
        ours = "ours.zst"
        self.assert_unnamed(functions, "--symbolize", plain)
        self.assertEqual(self.lines("--symbols", "debug", plain), expected)
        self.assertEqual(self.lines("--symbols", "debug", ours), expected)

        # The new build has all its names, and must lend none.
        self.build(sources, commands, edit)
        for trace, *options in (plain, "--symbols", "debug"), (ours, "--symbolize"):
            self.assert_unnamed(functions, *options, trace)
            warnings = "\n".join(self.summary(*options, trace)["warnings"])
            for module in modules:
                self.assertRegex(warnings, rf"{module}.*another build")
        self.assertEqual(self.lines("--symbols", "debug", ours), expected)

    def test_c_by_gcc_with_a_shared_library(self):
        self.check(
            {"pool.c": C_LIBRARY, "svc.c": C_PROGRAM},
            [
                "gcc -g -O2 -Wl,--build-id -shared -fPIC pool.c -o libpool.so",
                "gcc -g -O2 -Wl,--build-id -fPIE -pie svc.c -L. -lpool -Wl,-rpath,$ORIGIN -o svc",
            ],
            ["serve", "cache_warm", "cache_add", "on_signal", "coroutine", "pool_fill", "pool_grow"],
        )

    def check_cpp(self, compiler, flags):
        self.check(
            {"svc.cpp": CPP_PROGRAM},
            [f"{compiler} -g -O2 -Wl,--build-id {flags} svc.cpp -o svc"],
            ["shop::Order::post", "refill", "stock"],
        )

    def test_cpp_by_clang_at_a_fixed_address(self):
        self.check_cpp("clang++", "-fno-PIE -no-pie")

    def test_cpp_by_gcc(self):
        self.check_cpp("g++", "-fPIE -pie")

    def test_rust(self):
        self.check(
            {"svc.rs": RUST_PROGRAM},
            ["rustc -g -O -C link-arg=-Wl,--build-id svc.rs -o svc"],
            ["build", "page"],
            RUST_EDIT,
        )
