"""The recipes of stackdive(1), taken from the page and run in a terminal on real programs."""

import os
import re
import shlex
import shutil
import subprocess

from cli.test_attach import YAMA
from cli.test_record import end_group
from support.program import PROJECT
from terminal.terminals import TerminalTest, clean_environment

# Each server says when it is ready, and answers every line of input with one line.
# This one leaks all the time, and a request makes it compute. Without an argument it soon ends.
C_SERVER = r"""
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
void *volatile block;
void keep_session(void) { block = malloc(100000); }
void keep_job(void) { block = malloc(100000); }
void hash_password(void)
{
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 20;)
        for (volatile int i = 0; i < 100000; i++) continue;
}
int main(int count, char **words)
{
    if (count == 1) {
        for (int i = 0; i < 1000; i++) keep_session();
        return 0;
    }
    if (strcmp(words[1], "forking") == 0 && fork() == 0)
        for (;; poll(NULL, 0, 5)) keep_job();
    for (char request; write(1, "\n", 1) == 1; hash_password()) {
        while (poll(&(struct pollfd){ 0, POLLIN }, 1, 5) <= 0) keep_session();
        if (read(0, &request, 1) != 1) break;
    }
}
"""

GO_SERVER = """
package main

import ("bufio"; "fmt"; "net"; "net/http"; _ "net/http/pprof"; "os")

var kept [][]byte

//go:noinline
func keepSession() { kept = append(kept, make([]byte, 32<<20)) }

func main() {
    listener, _ := net.Listen("tcp", "127.0.0.1:0")
    go http.Serve(listener, nil)
    fmt.Println(listener.Addr())
    for requests := bufio.NewScanner(os.Stdin); requests.Scan(); fmt.Println() {
        keepSession()
    }
}
"""

NODE_SERVER = """
class Session { constructor() { this.cart = new Array(1000).fill(0); } }
globalThis.sessions = [];
process.stdin.on("data", () => {
    for (let i = 0; i < 500; i++) sessions.push(new Session());
    console.log();
});
console.log();
"""

# Stands in for a recipe's `sleep`: what matters of that time is that a request is served in it.
REQUEST = "echo >requests; read answer <answers"
# Node answers only once it has finished the snapshot that it has begun.
AWAIT_SNAPSHOT = 'echo >>naps; until [ "$(ls | grep -c ^Heap)" -eq "$(wc -l <naps)" ]; do :; done'


def read_recipes():
    """{title: the text of each block of commands}"""
    page = (PROJECT / "man" / "stackdive.1").read_text()
    section = page.split("\n.Sh RECIPES")[1].split("\n.Sh ")[0].replace("\\e", "\\")
    parts = (part.split("\n", 1) for part in section.split("\n.Ss ")[1:])
    return {title: re.findall(r"^\.Bd .*?\n(.*?)^\.Ed", text, re.M | re.S) for title, text in parts}


RECIPES = read_recipes()


class Recipes(TerminalTest):
    def call(self, command):
        subprocess.run(command, shell=True, cwd=self.folder, check=True)

    def need(self, *programs):
        for program in programs:
            if not shutil.which(program):
                self.skipTest(f"{program} is not installed")

    def need_to_attach(self):
        if os.geteuid() != 0 and YAMA.exists() and YAMA.read_text().strip() != "0":
            self.skipTest("this system does not let a user attach to a process")

    def build_server(self, flags=""):
        self.call(f"cc -g -o server {self.write('server.c', C_SERVER)} {flags}")

    def serve(self, command, sleep=REQUEST):
        """Returns the server's id and its first line."""
        self.write("sleep", f"#!/bin/sh\n{sleep}\n")
        self.call("chmod +x sleep; mkfifo requests answers")
        server = subprocess.Popen(
            ["sh", "-c", f"exec {command} <>requests 1<>answers"],
            cwd=self.folder,
            env=clean_environment(),
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        self.addCleanup(end_group, server)
        with open(self.folder / "answers") as answers:
            return server.pid, answers.readline().strip()

    def follow(self, commands, *phrases, status=0, **variables):
        """The explorer, if there are phrases, must show them, and is then quit."""
        script = self.write("recipe", commands)
        settings = shlex.join(f"{name}={value}" for name, value in variables.items())
        tmux = self.in_tmux(f'env PATH="$PWD:$PATH" {settings} sh -e {script}')
        if phrases:
            tmux.expect(*phrases, "? help")
            tmux.press("q")
        tmux.expect(f"ended with {status}")
        return tmux

    def test_every_recipe_has_a_test(self):
        self.assertGreater(len(RECIPES), 5)
        for title in RECIPES:
            self.assertIn("test_" + title.lower().replace(" ", "_"), dir(self))

    def test_a_running_server(self):
        self.need_to_attach()
        self.build_server()
        pid, _ = self.serve("./server alone")
        (commands,) = RECIPES["A running server"]
        self.follow(commands, "LIVE", "keep_session", PID=pid)
        self.assertIn("keep_session", (self.folder / "leak.md").read_text())
        self.call(REQUEST)

    def test_a_stripped_build(self):
        self.require("libdw")
        self.build_server()
        self.call("mkdir debug; objcopy --only-keep-debug server debug/symbols; strip server")
        (commands,) = RECIPES["A stripped build"]
        self.follow(commands, "keep_session", "server.c:")

    def test_forked_workers(self):
        self.need_to_attach()
        self.build_server()
        pid, _ = self.serve("./server forking")
        (commands,) = RECIPES["Forked workers"]
        self.follow(commands, "keep_session", "keep_job", PID=pid)
        self.call(REQUEST)

    def test_jemalloc(self):
        preloaded, linked = RECIPES["jemalloc"]
        self.build_server()
        self.follow(preloaded, "keep_session")
        self.build_server("-ljemalloc")
        self.follow(linked, "keep_session", "Timeline")

    def test_a_ci_log(self):
        self.build_server("-fsanitize=leak")
        self.call("{ echo 'Running tests'; ./server; } 2>&1 | sed 's/^/12:00:01 [test] /' >job.log")
        (commands,) = RECIPES["A CI log"]
        for rule, status in ("leak:load_fonts", 1), ("leak:keep_session", 0):
            self.write("known.supp", rule)
            self.follow(commands, "keep_session", status=status)

    def test_perf(self):
        self.need("perf")
        trial = ["perf", "record", "-N", "-B", "--no-bpf-event", "-o", self.folder / "trial", "true"]
        if subprocess.run(trial, capture_output=True, check=False).returncode != 0:
            self.skipTest("perf cannot record here")
        self.build_server()
        pid, _ = self.serve("./server alone")
        (commands,) = RECIPES["perf"]
        self.follow(commands, "hash_password", PID=pid, HOME=self.folder)

    def test_go(self):
        self.need("go", "curl")
        self.call(f"go build -o server {self.write('server.go', GO_SERVER)}")
        _, address = self.serve("./server")
        (commands,) = RECIPES["Go"]
        self.follow(commands, "keepSession", "+33.6 MB", ADDRESS=address, no_proxy="*")

    def test_node(self):
        self.require("yajl")
        command = f"node --heapsnapshot-signal=SIGUSR2 {self.write('server.js', NODE_SERVER)}"
        pid, _ = self.serve(command, sleep=f"{AWAIT_SNAPSHOT}; {REQUEST}")
        (commands,) = RECIPES["Node"]
        self.follow(commands, "sessions: Array", "Session", PID=pid)

    def test_scripts(self):
        for name in "app.zst", "last.zst":
            shutil.copy(PROJECT / "tests" / "demo" / "demo.zst", self.folder / name)
        (commands,) = RECIPES["Scripts"]
        self.follow(commands).expect("allocations")
        self.assertIn("img::Exif::parse", (self.folder / "leak.md").read_text())
