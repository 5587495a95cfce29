"""The load addresses and build ids that `record` stores."""

import re
import subprocess

from support import ProgramTest

PLUGIN = "#include <stdlib.h>\nvoid *volatile kept;\nvoid fill(void) { kept = malloc(7000); }\n"

# Before heaptrack tells of its modules, it replaces both files and leaves their folder.
HOST = r"""
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void *volatile block;
int main(int count, char **words)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    if (count > 1 && (rename("next.so", "plugin.so") || unlink("host") || chdir("/"))) return 1;
    ((void (*)(void))dlsym(plugin, "fill"))();
    while (count > 1 && system(words[1]) != 0)
        for (int i = 0; i < 500; i++) free(block = malloc(1));
}
"""

BRIEF_HOST = r"""
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    void *plugin = dlopen("./plugin.so", RTLD_NOW);
    ((void (*)(void))dlsym(plugin, "fill"))();
    return dlclose(plugin) || rename("next.so", "plugin.so");
}
"""


class RecordedModules(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("plugin.c", PLUGIN)
        self.write("host.c", HOST)
        self.shell(
            "cc -g -shared -fPIC plugin.c -o plugin.so -Wl,--build-id=0xaa111111 && "
            "cc -g -shared -fPIC plugin.c -o next.so -Wl,--build-id=0xbb222222 && "
            "cc -g host.c -o host -Wl,--build-id=0xcc333333 && "
            "mkdir debug && objcopy --only-keep-debug plugin.so debug/plugin.debug && "
            "strip plugin.so next.so && mkdir -p debug/.build-id/aa && "
            "mv debug/plugin.debug debug/.build-id/aa/111111.debug"
        )

    def shell(self, script):
        options = {"cwd": self.folder, "check": True, "capture_output": True, "text": True}
        return subprocess.run(script, shell=True, **options).stdout

    def record(self, *words):
        """The build id of each module, by its file's name."""
        self.succeed("record", "-o", "run", "--", "./host", *words)
        text = self.shell("zstd -dc run.zst")
        self.assertNotIn("#~", text)
        notes = re.findall(r"^# stackdive module (\S+) \w+ (\S+)", text, re.M)
        ids = {path.rsplit("/")[-1]: build_id for build_id, path in notes}
        self.assertEqual(len(ids), len(notes))
        return ids

    def test_a_program_that_has_ended(self):
        ids = self.record()
        self.assertEqual((ids["host"], ids["plugin.so"]), ("cc333333", "aa111111"))
        self.assertIn("calls to allocation functions", self.shell("heaptrack_print run.zst"))

    def test_files_that_were_replaced(self):
        ids = self.record(f"zstd -dc {self.folder}/run.zst 2>&1 | grep -q 'module .*plugin'")
        self.assertEqual((ids["host"], ids["plugin.so"]), ("cc333333", "aa111111"))

        # Only the plugin's debug file is left, and its path leads to another build.
        self.require("libdw")
        stacks = self.stacks("--symbols", "debug", "--group=line", "--metric=leaked", "run.zst")
        leaks = {stack.split(";")[-1]: size for stack, size in stacks.items()}
        self.assertEqual(leaks.get("fill (plugin.c:3)"), 7000, stacks)

    def test_a_replaced_file_lends_no_name(self):
        self.shell("cc -g -Dfill=fake -shared -fPIC plugin.c -o next.so -Wl,--build-id=0xbb222222")
        self.record(f"zstd -dc {self.folder}/run.zst 2>&1 | grep -q 'module .*plugin'")
        export = self.succeed("export", "--format=folded", "--metric=leaked", "run.zst")
        self.assertIn("[plugin.so] 7000", export.text)
        self.assertRegex(export.messages, "plugin.so from another build")

    def test_a_file_that_was_replaced_after_its_module_had_gone_lends_no_name(self):
        self.write("brief.c", BRIEF_HOST)
        self.shell("cc brief.c -o host && cc -g -Dfill=fake -shared -fPIC plugin.c -o next.so")
        self.record()
        self.assertIn("main;[plugin.so] 7000", self.export("folded", "--metric=leaked", "run.zst"))

    def test_a_second_build_of_a_path_takes_no_name_from_the_first(self):
        self.write(
            "twice",
            "v 10400 3\nX host\ns 5 /p.so\ns 3 old\n"
            "# stackdive module aa 5 /p.so 1000 0 1000\ni 1100 1 2\nt 1 0\na 1 1\n+ 0\n"
            "# stackdive module bb 5 /p.so 1000 0 1000\ni 1200 1 2\nt 2 0\na 2 2\n+ 1\n",
        )
        self.assertEqual(self.stacks("--metric=leaked", "twice"), {"old": 1, "[p.so]": 2})

    def test_a_library_in_the_place_of_another_is_told_of(self):
        first = "v 10400 3\nX host\ns 5 /p.so\n# stackdive module aa 5 /p.so 2000 0 1000\ni 2800 1\nt 1 0\na 1 1\n+ 0\n"
        places = {"2000 0 1000": True, "1000 0 2000": True, "2400 0 800": True, "1000 0 1800": False, "2900 0 9": False}
        for place, is_told in places.items():
            with self.subTest(place):
                self.write("swapped", f"{first}# stackdive module bb 5 /q.so {place}\n+ 0\n")
                messages = self.succeed("summary", "swapped").messages
                self.assertEqual("q.so was loaded where p.so had been" in messages, is_told, messages)

    def test_a_module_in_no_stack_is_not_listed(self):
        self.write("idle", "v 10400 3\nX host\ns 5 /p.so\ns 5 /q.so\ni 10 1\ni 20 2\nt 1 0\na 1 1\n+ 0\n")
        self.assertEqual([row["module"] for row in self.export_json("--view=modules", "idle")["modules"]], ["/p.so"])
