"""efil render, and PNG as a board."""
import struct
import zlib

from support import CommandTest

GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


class Render(CommandTest):
    def draw(self, name, *arguments, stdin=GLIDER):
        self.efil("render", "-o", name, *arguments, stdin=stdin)
        return (self.folder / name).read_bytes()

    def test_a_picture_at_scale_one_reads_back(self):
        self.assertIn("\nbo$2bo$3o!", self.efil("convert", "--to", "rle", stdin=self.draw("a.png", "--scale", 1)))

    def test_generations_make_a_gif_unless_a_png_is_named(self):
        self.assertEqual(self.draw("a.gif", "-n", 8, "--scale", 2)[:10], b"GIF89a" + struct.pack("<HH", 10, 10))
        self.assertTrue(self.efil("render", "-n", 1, stdin=GLIDER).startswith("GIF89a"))
        later = self.draw("a.png", "-n", 1, "--scale", 1)
        self.assertIn("\nobo$b2o$bo!", self.efil("convert", "--to", "rle", stdin=later))

    def test_a_vast_pattern_fits_the_screen(self):
        picture = self.draw("a.png", stdin="x = 0, y = 0\no999999999999$499999999999bo!")
        width, height = struct.unpack(">II", picture[16:24])
        self.assertTrue(512 <= height <= 1028 and 256 <= width <= 520, (width, height))

    def test_refusals(self):
        self.assert_refused("past the limit", "render", "--scale", 9000, stdin=GLIDER)
        self.assert_refused("--every", "render", "-n", "1e9", stdin=GLIDER)
        self.assert_refused("use convert", "render", "-o", "a.rle", stdin=GLIDER)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_bad_pngs(self):
        good = self.draw("a.png")
        self.assert_refused("PNG is broken: it is cut off", "info", stdin=good[:-20])
        self.assert_refused("PNG is broken", "info", stdin=good[:17] + b"\1" + good[18:])
        header = b"IHDR" + struct.pack(">II", 50000, 50000) + good[24:29]
        self.assert_refused("50000x50000 pixels is past the limit", "info",
                            stdin=good[:12] + header + struct.pack(">I", zlib.crc32(header)) + good[33:])
