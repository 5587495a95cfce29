"""Profiles that have addresses and mappings, but no names."""

import subprocess

from support import ProgramTest, pprof

PROGRAM = "void grind(void) {}\nint main(void) { grind(); }\n"
START = 0x7F0000001000


class Unsymbolized(ProgramTest):
    def setUp(self):
        super().setUp()
        self.require("libdw")
        self.write("mill.c", PROGRAM)
        self.shell("cc -g -pie -fPIE -o mill mill.c -Wl,--build-id=0xabcd0012")

    def shell(self, script):
        options = {"cwd": self.folder, "check": True, "capture_output": True, "text": True}
        return subprocess.run(script, shell=True, **options).stdout

    def address_of(self, function):
        return int(self.shell(f"nm mill | grep ' {function}$'").split()[0], 16)

    def write_profile(self, build_id, stack=None):
        """One sample, by default in grind under main, with the executable segment mapped at START."""
        stack = stack or [self.address_of("grind"), self.address_of("main")]
        [segment] = self.shell("readelf -lW mill | grep 'LOAD.* E '").splitlines()
        offset, address = (int(word, 16) & ~0xFFF for word in segment.split()[1:3])
        profile = pprof.Profile("samples/count")
        names = profile.string(str(self.folder / "mill")), profile.string(build_id)
        mapping = pprof.message(2, START, START + 0x1000, offset, *names)
        profile.fields.append(pprof.field(pprof.MAPPING, mapping))
        for number, own in enumerate(stack, 1):
            location = pprof.message(number, 2, START + own - address)
            profile.fields.append(pprof.field(pprof.LOCATION, location))
        profile.fields.append(pprof.field(pprof.SAMPLE, pprof.message(bytes(range(1, len(stack) + 1)), 5)))
        return self.write("cpu.pb", profile)

    def test_an_export_carries_the_names(self):
        named = {"main (mill.c:2);grind (mill.c:1)": 5}
        self.assertEqual(self.stacks("--group=line", self.write_profile("ABCD0012")), named)
        self.succeed("export", "--format=pprof", "-o", "named.pb.gz", "cpu.pb")
        (self.folder / "mill").unlink()
        self.assertEqual(self.stacks("--group=line", "named.pb.gz"), named)

    def test_another_build_lends_no_names(self):
        self.assertNotIn("grind", self.export("folded", self.write_profile("abcd0013")))

    def test_without_a_build_id_only_calls_vouch_for_the_file(self):
        chain = "".join(f"void step{i}(void) {{ step{i - 1}(); }}\n" for i in range(1, 9))
        self.write("mill.c", f"void step0(void) {{}}\n{chain}int main(void) {{ step8(); }}\n")
        self.shell("cc -g -pie -fPIE -o mill mill.c")
        returns = self.shell(r"objdump -d mill | grep -A1 -E '(call|bl)\s.*<step' | grep -v -e step -e ^--")
        calls = [int(line.split(":")[0], 16) - 1 for line in returns.splitlines()]
        steps = ";".join(f"step{i}" for i in range(8, 0, -1))
        self.assertEqual(self.stacks(self.write_profile("", calls)), {f"main;{steps}": 5})

        sampled = self.write_profile("", [self.address_of("step0"), *calls])
        self.assertNotIn("step", self.export("folded", sampled))
        self.assertIn("no build id", "".join(self.summary(sampled)["warnings"]))
