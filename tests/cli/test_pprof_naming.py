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

    def write_profile(self, build_id):
        """One sample in grind, called by main, with the executable segment mapped at START."""
        [segment] = self.shell("readelf -lW mill | grep 'LOAD.* E '").splitlines()
        offset, address = (int(word, 16) & ~0xFFF for word in segment.split()[1:3])
        profile = pprof.Profile("samples/count")
        names = profile.string(str(self.folder / "mill")), profile.string(build_id)
        mapping = pprof.message(2, START, START + 0x1000, offset, *names)
        profile.fields.append(pprof.field(pprof.MAPPING, mapping))
        for number, function in enumerate(("grind", "main"), 1):
            own = int(self.shell(f"nm mill | grep ' {function}$'").split()[0], 16)
            location = pprof.message(number, 2, START + own - address)
            profile.fields.append(pprof.field(pprof.LOCATION, location))
        profile.fields.append(pprof.field(pprof.SAMPLE, pprof.message(b"\1\2", 5)))
        return self.write("cpu.pb", profile)

    def test_an_export_carries_the_names(self):
        named = {"main (mill.c:2);grind (mill.c:1)": 5}
        self.assertEqual(self.stacks("--group=line", self.write_profile("ABCD0012")), named)
        self.succeed("export", "--format=pprof", "-o", "named.pb.gz", "cpu.pb")
        (self.folder / "mill").unlink()
        self.assertEqual(self.stacks("--group=line", "named.pb.gz"), named)

    def test_another_build_lends_no_names(self):
        self.assertNotIn("grind", self.export("folded", self.write_profile("abcd0013")))
