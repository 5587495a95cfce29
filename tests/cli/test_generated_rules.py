"""What the real Valgrind generates for a program, on that program's real heaptrack trace."""

import re
import subprocess

from support import ProgramTest

PROGRAM = """
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <pthread.h>
#include <string>
#include <zlib.h>
#define APART __attribute__((noinline))
void *volatile last;
static APART void in_static(int size) { last = malloc(size); }
namespace {
APART void in_anonymous(int size) { last = malloc(size + 1); }
struct Local {
    APART Local() { last = malloc(1003); }
    APART void operator<(int size) { last = malloc(size + 2); }
};
}
template <class T> APART T in_template(T size) { last = malloc(size + 3); return size; }
template <class T> static APART void in_static_template(T size) { last = malloc(size + 4); }
struct Global { APART Global() { last = malloc(1010); } } global;
static APART void *in_thread(void *) { last = calloc(1, 1011); return last = 0; }
APART void in_library() { z_stream stream = {}; inflateInit(&stream); gzopen("/dev/null", "r"); memset(&stream, 0, sizeof stream); }
APART void in_c_library() { char *text; setenv("NAME", "value", 1); last = strdup("text"); last = asprintf(&text, "%d", 1) ? text : 0; fopen("/dev/null", "r"); }
APART void aligned() { void *page; last = posix_memalign(&page, 64, 1012) ? 0 : page; last = new (std::align_val_t(64)) char[1088]; }
APART void bystander() { last = malloc(77777); }
int main(int count, char **) {
    in_static(1000); in_anonymous(1000); Local() < 1002; in_template(1002); in_static_template(1002UL);
    [](int size) APART { last = malloc(size + 5); }(1002);
    std::function<void()>([] { last = new std::map<int, std::string>{{1, std::string(99, 'x')}}; })();
    pthread_t thread; pthread_create(&thread, 0, in_thread, 0); pthread_join(thread, 0);
    in_library(); in_c_library(); aligned();
    if (count > 1) bystander();
    last = 0;
}
"""


class GeneratedRules(ProgramTest):
    def tool(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=True)

    def assert_covered(self, *flags):
        self.require("libiberty")
        self.write("app.cpp", PROGRAM)
        self.tool("c++", "-std=c++17", *flags, "-o", "app", "app.cpp", "-lz", "-pthread")
        self.tool("valgrind", "--leak-check=full", "--show-leak-kinds=all", "--gen-suppressions=all", "--num-callers=24",
                  "--run-libc-freeres=no", "--run-cxx-freeres=no", "--log-file=rules", "./app")
        self.tool("heaptrack", "-o", "trace", "./app", "with the bystander")
        [trace] = self.folder.glob("trace.*")

        left = self.stacks("--metric", "leaked", "--suppressions", "rules", trace)
        # heaptrack's own start allocates too, under the loader.
        own = {stack: size for stack, size in left.items() if not re.search(r"\b_dl_init\b|ld-linux", stack)}
        self.assertEqual(list(own.values()), [77777], own)

    def test_without_optimization(self):
        self.assert_covered("-g", "-O0")

    def test_with_optimization(self):
        self.assert_covered("-g", "-O2")
