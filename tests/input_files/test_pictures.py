"""Chapter 17's picture program: what it reads, what it refuses, and what it writes."""

import random
import struct
import zlib

from file_support import FileTest

GREYS = bytes([10, 13, 32, 35, 0, 255])  # As bytes, the first four look like spaces and a comment.
TEXT = "P2\n3 2\n255\n10 13 32\n35 0 255\n"


class Pictures(FileTest):
    def sheet(self, content, name, *options):
        output = self.folder / name
        output.unlink(missing_ok=True)
        self.output_of("picture", content, "--output", output, *options)
        return output.read_bytes()

    def panel(self, content, part=0, name="out.pgm", *options):
        """The pixels of the input (0), the blur (1) or the edges (2)."""
        _, size, _, pixels = self.sheet(content, name, *options).split(b"\n", 3)
        row = len(pixels) // int(size.split()[1]) // 3
        return b"".join(pixels[at : at + row] for at in range(part * row, len(pixels), 3 * row))

    def test_every_way_to_save_the_same_greys(self):
        for content in [
            TEXT,
            TEXT.rstrip(),
            TEXT.lower(),
            TEXT.replace("\n", "\r\n"),
            TEXT.replace("\n", "\r"),
            TEXT.replace(" ", "\t").replace("\n", " \n\n"),
            "\ufeff\n" + TEXT,
            "P2 # made by\n# an editor\n3# wide\n2\n255\n10 13 32 # row 1\n35 0 255\n# end",
            b"P5\n# made by an editor\n3 2\n255\n" + GREYS,
            b"P5 3 2 255 " + GREYS + b"\n",
            b"P5\r\n3 2\r\n255\r\n" + GREYS,
            b"P5\r3 2\r255\r" + GREYS,
            b"P5 3 2 65535\n" + bytes(byte for grey in GREYS for byte in (grey, grey)),
            b"P6 3 2 255\n" + bytes(byte for grey in GREYS for byte in [grey] * 3),
            b"P5 3 2 255\n" + GREYS + b"P5 1 1 255\n0",
        ]:
            with self.subTest(content):
                self.assertEqual(self.panel(content), GREYS)

    def test_other_depths_and_colour(self):
        self.assertEqual(self.panel("P2 3 1 15 0 5 15"), bytes([0, 85, 255]))
        self.assertEqual(self.panel(b"P5 1 1 1000\n\x01\xf4"), bytes([128]))
        self.assertEqual(self.panel("P3 2 1 255 1 2 3 4 5 6", 0, "out.PPM"), b"\1\2\3\4\5\6")
        bits = bytes(0 if bit == "1" else 255 for bit in "100000011010000000")
        self.assertEqual(self.panel("P1 9 2\n100000011\n0 1 0 0 0 0 0 0 0"), bits)
        self.assertEqual(self.panel(b"P4 9 2\n\x81\x80\x40\x00"), bits)

    def test_a_flat_picture_keeps_its_grey_and_has_no_edges(self):
        flat = "P2 4 3 255" + " 77" * 12
        self.assertEqual(self.panel(flat, 1, "out.pgm", "--radius", "15"), bytes([77] * 12))
        self.assertEqual(self.panel(flat, 2), bytes(12))
        self.assertEqual(self.panel("P2 4 1 255 0 0 10 10", 2), bytes([0, 30, 30, 0]))

    def test_a_png_holds_the_same_pixels(self):
        # The first needs two of zlib's blocks.
        for kind, channels, nx, ny, name in [(6, 3, 90, 83, "a.ppm"), (5, 1, 1, 1, "a.pgm")]:
            content = b"P%d %d %d 255\n" % (kind, nx, ny)
            content += random.Random(1).randbytes(nx * ny * channels)
            png, chunks = self.sheet(content, "a.png"), {}
            self.assertEqual(png[:8], b"\x89PNG\r\n\x1a\n")
            png = png[8:]
            while png:
                end = 8 + int.from_bytes(png[:4], "big")
                self.assertEqual(png[end : end + 4], zlib.crc32(png[4:end]).to_bytes(4, "big"))
                chunks[png[4:8]] = chunks.get(png[4:8], b"") + png[8:end]
                png = png[end + 4 :]
            self.assertEqual(list(chunks), [b"IHDR", b"IDAT", b"IEND"])
            header = struct.pack(">IIBBBBB", 3 * nx, ny, 8, channels - 1, 0, 0, 0)
            self.assertEqual(chunks[b"IHDR"], header)
            pixels, row = self.sheet(content, name).split(b"\n", 3)[3], 3 * nx * channels
            rows = b"".join(b"\0" + pixels[at : at + row] for at in range(0, len(pixels), row))
            self.assertEqual(zlib.decompress(chunks[b"IDAT"]), rows)

    def test_a_bad_file_gets_its_line_and_the_cause(self):
        self.assert_rejected(
            "picture",
            [
                ("", 1, "empty"),
                ("hello", 1, "P1 to P6"),
                (b"\x89PNG\r\n", 1, "a PNG picture"),
                (b"\xff\xd8\xff\xe0", 1, "a JPEG picture"),
                (TEXT.encode("utf-16"), 1, "UTF-16"),
                ("P2\n# size\n0 2\n255\n", 3, "the width must be"),
                ("P2\r\n3 -2\r\n255\r\n", 2, "'-2'"),
                ("P2\n16000000 16000000\n255\n", 2, "memory"),
                ("P2\n3 2\n65536\n", 3, "the largest value"),
                (TEXT.replace("35", "256"), 5, "'256'"),
                (TEXT.replace("13", "1.5"), 4, "'1.5'"),
                (TEXT.replace(" 0 255", ""), 5, "cut short"),
                (TEXT + "7\n", 6, "more after the last"),
                (b"P5\n3 2\n255\n" + GREYS[:4], 4, "ends in row 2"),
                (b"P5\n3 2\n100\n" + GREYS, 4, "holds 255"),
            ],
        )

    def test_a_missing_file_and_a_folder(self):
        self.assertIn("No such file", self.run_on("picture", None).stderr)
        self.file.mkdir()
        self.assertIn("directory", self.run_on("picture", None).stderr)

    def test_nothing_is_overwritten(self):
        self.file = self.folder / "in.pgm"
        link = self.folder / "link.png"
        link.symlink_to(self.file)
        for output, cause in [
            (self.file, "exists already"),
            (link, "exists already"),
            (self.folder / "out.jpg", "must end in"),
            (self.folder / "missing" / "out.png", "No such file"),
        ]:
            done = self.run_on("picture", TEXT, "--output", output)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)
        self.assertEqual(self.file.read_text(), TEXT)
        self.assertEqual(self.run_on("picture", "", "--output", f"{link}.png").returncode, 2)
        self.assertCountEqual(self.folder.iterdir(), [self.file, link])
