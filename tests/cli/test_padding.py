"""Zeros after compressed data, as tapes and block devices leave them."""

import gzip

from support import ProgramTest, heaptrack, zstd

PLAIN = bytes(heaptrack("+8 main\n+16 main"))


class Padding(ProgramTest):
    def test_it_is_no_damage(self):
        for pack in gzip.compress, zstd.stored:
            for length in 1, 512, 300_000:
                with self.subTest(pack=pack.__name__, length=length):
                    self.write("trace", pack(PLAIN[:40]) + pack(PLAIN[40:]) + bytes(length))
                    self.assertEqual(self.summary("trace")["warnings"], [])
                    self.assertEqual(self.totals("trace")["leaked"], 24)

    def test_zeros_in_place_of_a_frame_are_damage(self):
        for pack in gzip.compress, zstd.stored:
            self.write("trace", pack(PLAIN) + bytes(300_000) + pack(b"+ 0\n"))
            self.assertIn("damaged", " ".join(self.summary("trace")["warnings"]))
