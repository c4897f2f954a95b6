"""convert's edits, and --from."""
import json
import re

from support import CommandTest

SHAPE = "2 3\n**.\n..*\n"
GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


class Convert(CommandTest):
    def cells(self, *arguments, stdin=GLIDER):
        lines = self.efil("convert", "--to", "life106", *arguments, stdin=stdin).splitlines()
        return {tuple(map(int, line.split())) for line in lines if not line.startswith("#")}

    def test_turns_and_flips(self):
        for arguments, result in [("--rotate", "3 2\n.*\n.*\n*.\n"), ("--rotate 90", "3 2\n.*\n.*\n*.\n"),
                                  ("--rotate=180", "2 3\n*..\n.**\n"), ("--rotate 270", "3 2\n.*\n*.\n*.\n"),
                                  ("--rotate -90", "3 2\n.*\n*.\n*.\n"), ("--flip", "2 3\n.**\n*..\n"),
                                  ("--flip horizontal", "2 3\n.**\n*..\n"), ("--flip y", "2 3\n..*\n**.\n"),
                                  ("--flip diagonal", "3 2\n*.\n*.\n.*\n"), ("--flip --rotate", "3 2\n*.\n*.\n.*\n")]:
            self.assertEqual(self.efil("convert", *arguments.split(), stdin=SHAPE), result, arguments)

    def test_a_file_may_follow_a_bare_option(self):
        self.write("shape.txt", SHAPE)
        self.assertEqual(self.efil("convert", "--flip", "shape.txt"), self.efil("convert", "shape.txt", "--flip", "x"))

    def test_crop_and_move(self):
        self.assertEqual(self.efil("convert", "--crop", "1,0,2x2", stdin=SHAPE), "2 2\n*.\n.*\n")
        self.assertEqual(self.cells("--move", "-10,5", "--crop", "-1,1,4x2"), {(-8, 6), (-10, 7), (-9, 7), (-8, 7)})
        self.assertEqual(self.efil("convert", "--torus", "--move", "1,1", stdin=SHAPE), "2 3\n*..\n.**\n")

    def test_merge(self):
        self.write("far.rle", self.efil("convert", "--move", "100,-7", stdin=GLIDER))
        self.assertEqual(self.cells("--merge", "far.rle", "-"), self.cells() | self.cells("--move", "100,-7"))
        self.assertEqual(self.efil("convert", "--merge", "--flip", stdin=SHAPE + "\n2 3\n...\n.*.\n"),
                         "2 3\n.**\n**.\n")
        self.assert_refused("board 1: its rule", "convert", "--merge", "far.rle", "-",
                            stdin="x = 1, y = 1, rule = B36/S23\no!\n")

    def test_a_merge_says_when_it_drops_a_grid(self):
        self.write("torus.rle", "x = 1, y = 1, rule = B3/S23:T9,9\no!\n")
        result = self.run_efil("convert", "--merge", "--json", "-", "torus.rle", stdin=GLIDER)
        self.assertIn("topology and size of the first", result.stderr)
        self.assertEqual(list(json.loads(result.stdout)), ["index", "status", "board"])
        self.assertEqual(self.run_efil("convert", "--merge", "torus.rle", "-", stdin=GLIDER).stderr, "")

    def test_a_move_that_the_format_cannot_show_is_noted(self):
        self.assertIn("--move is lost", self.run_efil("convert", "--move", "5,5", stdin="!Block\nOO\nOO\n").stderr)
        self.assertEqual(self.run_efil("convert", "--move", "5,5", stdin=GLIDER).stderr, "")

    def test_a_turned_tube_stays_at_the_origin(self):
        tube = self.efil("soup", "--rule", "B3/S23:T0,6", "--density", 1, "--to", "rle")
        self.assertEqual(self.cells("--flip", "diagonal", stdin=tube),
                         {(x, y) for x in range(-3, 3) for y in range(-8, 8)})

    def test_a_grid_of_another_size_runs_as_it_reads_back(self):
        for suffix in "K30*+1,20", "T300+200,20":
            board = GLIDER.replace("y = 3", "y = 3, rule = B3/S23:" + suffix)
            self.assertEqual(self.efil("step", "-n", 30, "--size", 7, stdin=board),
                             self.efil("step", "-n", 30, stdin=self.efil("convert", "--size", 7, stdin=board)))

    def test_mistakes_are_named(self):
        for message, *arguments in [("not one of", "--rotate", "45"), ("a rectangle such as", "--crop", "3x3"),
                                    ("a pair such as", "--move", "3"), ("positive", "--crop", "0,0,0x3"),
                                    ("grid", "--move", "5,0"), ("twice", "--flip", "x", "--flip", "y")]:
            self.assert_refused(message, "convert", *arguments, stdin=SHAPE)

    def test_from_settles_two_readings(self):
        pairs = "0 0\n1 0\n2 0\n"
        self.assert_refused("--from", "convert", stdin=pairs)
        self.assertEqual(self.cells("--from", "life106", stdin=pairs), {(0, 0), (1, 0), (2, 0)})

    def test_the_formats_of_numbers_read_back(self):
        for name in "matrix", "json", "npy":
            self.efil("convert", "--to", name, "-o", "board", stdin=SHAPE)
            self.assertEqual(self.efil("convert", "--from", name, "--to", "grid", "board"), SHAPE, name)

    def test_boards_of_one_size_make_one_stack(self):
        boards = "\n".join([SHAPE, "2 3\n...\n.*.\n", "1 3\n*.*\n"])
        self.efil("convert", "-o", "stack.npy", stdin=boards)
        self.efil("convert", "stack.npy", "-o", "stack.npy")
        self.assertEqual(re.findall(rb"'shape': \((.*?)\)", (self.folder / "stack.npy").read_bytes()),
                         [b"2, 2, 3", b"1, 3"])
        self.assertEqual(self.efil("convert", "--to", "grid", "stack.npy"), boards)
        self.assertEqual(json.loads(self.efil("convert", "--flip", stdin="[[[1,0,0]], [[0,1],[1,1]]]")),
                         [[[0, 0, 1]], [[1, 0], [1, 1]]])

    def test_a_comment_that_names_another_format_reads_back(self):
        written = self.efil("convert", "--from", "rle", stdin="#MCell 4\n" + GLIDER)
        self.assertEqual(self.cells(stdin=written), self.cells())
