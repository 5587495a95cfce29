"""Each way to get stackdive, from an empty folder. `make test-install` makes what is tried here."""

import os
import re
import shlex
import shutil
import subprocess
import unittest

from support.program import PROGRAM, PROJECT
from terminal.terminals import TerminalTest

BUILD = PROGRAM.parent
VERSION = re.search(r"^VERSION := (.*)", (PROJECT / "Makefile").read_text(), re.M).group(1)
DEMO = PROJECT / "tests" / "demo" / "demo.zst"
# Make passes its own variables down, and they must not reach a user's build.
INHERITED = {"MAKEFLAGS", "MAKELEVEL", "MFLAGS", "BUILD", "DESTDIR", "PREFIX"}
JOBS = f"-j{len(os.sched_getaffinity(0))}"


def files_below(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir())


class Routes(TerminalTest):
    def call(self, *command):
        """Runs a command that must succeed, and returns all that it prints."""
        done = subprocess.run(
            command,
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if name not in INHERITED},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def assert_does_the_main_job(self, *command, home=None):
        """`home` is the folder that the command works in."""
        home = home or self.folder
        shutil.copy(DEMO, home)
        tmux = self.in_tmux(shlex.join([*map(str, command), DEMO.name]))
        tmux.expect("leaked 1.", "img::Exif::parse", "q quit")
        tmux.press("x", "Enter")
        tmux.expect("Watermark::apply", without=["926 kB"])
        tmux.press("u", "w", "C-u", "ticket.txt", "Enter")
        tmux.expect("Wrote ticket.txt")
        self.assertIn("thumbd.cpp:115", (home / "ticket.txt").read_text())
        tmux.press("q")
        tmux.expect("ended with 0")

    def test_the_tarball_and_a_clone(self):
        """One build serves both: git finds the tarball's files the same as the clone's."""
        sources = f"stackdive-{VERSION}"
        self.call("tar", "xf", BUILD / f"{sources}.tar.gz")
        self.build_install_and_uninstall(sources)

        self.call("git", "clone", "-q", PROJECT.as_uri(), "clone")
        git = ["git", "--git-dir=clone/.git", f"--work-tree={sources}"]
        self.assertEqual(self.call(*git, "status", "--porcelain"), "")

    def build_install_and_uninstall(self, sources):
        """The compiler and each kind of flag leave a mark of their own."""
        prefix = self.folder / "my programs"
        self.write("compiler", '#!/bin/sh\necho "$@" >>"$0.log"\nexec cc "$@"\n')
        (self.folder / "compiler").chmod(0o755)
        make = ["make", JOBS, "-C", sources, f"PREFIX={prefix}", f"CC={self.folder}/compiler"]
        self.call(*make, "CFLAGS=-O0", "LDFLAGS=-Wl,-z,now", "install")

        calls = (self.folder / "compiler.log").read_text()
        self.assertRegex(calls, r"-O0 .*-c .*main\.c")
        self.assertRegex(calls, r"-Wl,-z,now .*-o build/stackdive ")
        self.assertNotIn("-O2", calls)
        self.assertIn("share/man/man1/stackdive.1", files_below(prefix))
        self.assert_does_the_main_job(prefix / "bin" / "stackdive")
        self.call(*make, "uninstall")
        self.assertEqual(files_below(prefix), [])

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "there is no dpkg-dev")
    def test_the_package(self):
        """It goes into a root of its own, so its dependencies are checked against this system."""
        (package,) = BUILD.glob(f"stackdive_{VERSION}_*.deb")
        root = self.folder / "root"
        (root / "var/lib/dpkg").mkdir(parents=True)
        path = f"PATH={os.environ['PATH']}:/usr/sbin:/sbin"
        dpkg = ["env", path, "dpkg", f"--root={root}", "--log=/dev/null", "--force-not-root"]
        self.call(*dpkg, "--force-depends", "--install", package)
        program = root / "usr/bin/stackdive"

        depends = self.call("dpkg-deb", "--field", package, "Depends").strip()
        self.call("dpkg-checkbuilddeps", "-I", "-d", depends, os.devnull)
        libraries = re.findall(r"NEEDED +(\S+)", self.call("objdump", "-p", program))
        folder = self.call("dpkg-architecture", "--query", "DEB_HOST_MULTIARCH").strip()
        found = [self.call("dpkg", "--search", f"*/{folder}/{name}") for name in libraries]
        owners = {line.split(":")[0] for line in found}
        self.assertEqual({need.split()[0] for need in depends.split(",")}, owners)

        if shutil.which("zsh"):
            (script,) = root.rglob("_stackdive")
            searched = self.call("zsh", "-fc", "print -l $fpath").splitlines()
            self.assertIn(f"/{script.parent.relative_to(root)}", searched)

        self.assert_does_the_main_job(program)
        self.call(*dpkg, "--purge", "stackdive")
        self.assertFalse((root / "usr").exists())

    def test_the_static_binary_in_an_empty_root(self):
        enter = ["unshare"] if os.geteuid() == 0 else ["unshare", "--map-root-user"]
        root = self.folder / "root"
        root.mkdir()
        if subprocess.run([*enter, "--root=/", "true"], check=False).returncode != 0:
            self.skipTest("this user may not change the root")

        program = shutil.copy(BUILD / "stackdive-static", root)
        self.assertLess(os.path.getsize(program), 8e6)
        self.assert_does_the_main_job(*enter, f"--root={root}", "/stackdive-static", home=root)
