"""Files that are no trace of ours, and text traces that are damaged at any place."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

from support import ProgramTest

STACKS = b"main;parse 31\n" * 40

OTHER_TEXT = [
    "The mill was built in 1820\nand it burned down; nobody knows why, in 1911\n",
    "Chapter 1\nIt was a dark night.\nNobody came.\n",
    "#define WIDTH 80\n#define HEIGHT 24\n",
    "int main(void)\n{\n    for (;;) return 0;\n}\n",
    "width = 80\nheight = 24\n",
    "width: 80\nheight: 24\n",
    "2026-01-05 10:00:01 INFO served 12\n2026-01-05 10:00:02 INFO served 7\n",
    '192.0.2.1 - - [05/Jan/2026:10:00:01 +0000] "GET / HTTP/1.1" 200 512\n',
    "[    0.000000] Linux version 6\n[    0.004000] ACPI: tables found 12\n",
    "Jan 5 10:00:01 box cron[70]: started job 12\n",
    "1 2 3\n4 5 6\n",
]


def tar_of(data):
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        member = tarfile.TarInfo("stacks")
        member.size = len(data)
        tar.addfile(member, io.BytesIO(data))
    return archive.getvalue()


def zip_of(data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as folder:
        folder.writestr("stacks", data)
    return archive.getvalue()


FOREIGN = [
    (lzma.compress(STACKS), "xz -dc"),
    (bz2.compress(STACKS), "bzip2 -dc"),
    (zip_of(STACKS), "unzip"),
    (gzip.compress(tar_of(STACKS)), "tar xf"),
    (STACKS.decode().encode("utf-16"), "iconv"),
    (b"\x7fELF\2\1\1" + bytes(9) + b"\4\0", "core dump"),
    (b"JAVA PROFILE 1.0.2\0", ".hprof"),
    (b"FLR\0\0\2\0\1", "jfrconv"),
    (b"\x14\0\0\0!FastSerialization.1", ".gcdump"),
    ("-" * 80 + "\nCommand: ./mill\nms_print arguments: massif.out.70\n", "massif.out file"),
    ("# callgrind format\nversion: 1\nevents: Ir\nfn=main\n16 20\n+1 3\n", "KCachegrind"),
    ("desc: I1 cache\ncmd: ./mill\nevents: Ir\nfl=mill.c\nfn=main\n16 20\n", "KCachegrind"),
    ('{"traceEvents":[]}', "Chrome trace"),
    ('[{"name":"run","ph":"X"}]', "Chrome trace"),
    ("# Samples: 2K of event 'cycles'\n    61.00%  mill  mill  [.] grind\n", "report by perf"),
]


class Recognition(ProgramTest):
    def test_other_text_is_refused_with_what_we_read(self):
        for text in OTHER_TEXT:
            with self.subTest(text):
                arguments = ["summary", self.write("file", text)]
                self.assert_refused(arguments, "not a trace", "heaptrack", "perf script", "folded")

    def test_known_formats_are_named(self):
        for data, phrase in FOREIGN:
            with self.subTest(phrase):
                self.assert_refused(["summary", self.write("file", data)], "does not read", phrase)

    def test_text_before_json_is_named(self):
        for document in '{"nodes":[{"callFrame":{}}]}', '{"shared":{"frames":[]}}':
            for text in f"Profile of the API\n{document}\n", f"Build 12\n{document}":
                self.assert_refused(["summary", self.write("file", text)], "before its JSON")

    def test_damage_at_any_place(self):
        perf = b"a 7/8 [1] 5.000000: 2 c:\n\t1 f+0x1 (inlined)\n\t1 a->g (m.map)\n  m.c:3\n"
        for data in perf, b"a;b_[i];c_[k] 1.5 2\n 3 4\n":
            for offset in range(len(data)):
                stray = b"\0(:; \n"[offset % 6 :][:1]
                for damaged in data[:offset], data[:offset] + stray + data[offset + 1 :]:
                    result = self.stackdive("summary", "-", input=damaged)
                    self.assertIn(result.status, (0, 2), (damaged, result.messages))
