"""What may be written where."""
import os

from support import CommandTest, needs_posix

BLINKER = "3 3\n...\n***\n...\n"
UPRIGHT = "3 3\n.*.\n.*.\n.*.\n"
ORPHAN = "1 1\n*\n"
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"
KAGGLE = "id,delta," + ",".join(f"stop_{cell}" for cell in range(25)) + "\n7,1" + 25 * ",0" + "\n"


class OverAnInput(CommandTest):
    def assert_kept(self, name, content, *arguments, status=2, message="would lose"):
        path = self.write(name, content)
        self.assertRegex(self.run_efil(*arguments, name, "-o", name, status=status).stderr, message)
        self.assertEqual(path.read_text(), content)

    def test_boards_may_take_the_place_of_boards(self):
        path = self.write("two.txt", BLINKER + "\n" + UPRIGHT)
        self.efil("step", "two.txt", "-o", "two.txt")
        self.assertEqual(path.read_text(), UPRIGHT + "\n" + BLINKER)

    def test_a_rule_from_a_flag_is_no_loss(self):
        path = self.write("board.txt", BLINKER)
        self.efil("step", "--rule", "B36/S23", "board.txt", "-o", "board.txt")
        self.assertEqual(path.read_text(), UPRIGHT)

    def test_a_number_a_verdict_or_a_picture_may_not(self):
        for arguments in ["count"], ["info"], ["identify"], ["eden"], ["step", "--stats"], ["step", "--json"]:
            self.assert_kept("board.txt", BLINKER, *arguments)
        self.assert_kept("board", BLINKER, "render")

    def test_marks_rules_and_comments_are_not_dropped(self):
        self.assert_kept("marked.rle", "x = 3, y = 1, rule = LifeHistory\nABC!\n", "convert")
        self.assert_kept("high.rle", GLIDER.replace("B3/", "B36/"), "convert", "--to", "life106")
        self.assert_kept("noted.rle", "#C [[ ZOOM 4 ]]\n" + GLIDER, "convert", "--to", "apgcode")

    def test_no_board_is_dropped(self):
        self.assert_kept("two.txt", BLINKER + "\n" + ORPHAN, "back", status=1, message="left as it was")
        self.assert_kept("two.txt", BLINKER + "\n" + UPRIGHT, "convert", "--merge")

    def test_a_kaggle_file_keeps_its_columns(self):
        for arguments in ["back"], ["convert"], ["convert", "--to", "rle"]:
            self.assert_kept("test.csv", KAGGLE, *arguments, message="efil: ")

    def test_find_keeps_the_unknown_cells(self):
        self.assert_kept("rotor.cells", "???\n?.?\n???\n", "find")

    def test_a_merge_keeps_only_the_first_board_s_comments_and_grid(self):
        self.write("first.rle", GLIDER)
        self.assert_kept("named.rle", "#N Mine\n" + GLIDER, "convert", "--merge", "first.rle")
        self.assert_kept("torus.rle", GLIDER.replace("S23", "S23:T9,9"), "convert", "--merge", "first.rle")
        self.efil("convert", "--merge", "named.rle", "first.rle", "-o", "first.rle")
        self.assertIn("Mine", (self.folder / "first.rle").read_text())

    @needs_posix
    def test_a_run_does_not_read_its_own_answers(self):
        self.write("first.txt", BLINKER)
        short = BLINKER + (4095 - len(BLINKER)) * "\n"
        for content, others, status in (BLINKER, ["first.txt"], 2), (short + "\n", [], 2), (short, [], 0):
            path = self.write("all.txt", content)
            with path.open("a") as output:
                run = self.start_efil("step", "-n", 20000, "--every", 1, "--time", 5, *others, path, stdout=output)
                self.assertEqual(run.wait(), status)
            self.assertEqual(path.read_text().count("3 3"), 1 if status else 20002)

    @needs_posix
    def test_under_any_name(self):
        path = self.write("board.txt", BLINKER)
        (self.folder / "link").symlink_to("board.txt")
        self.assert_refused("would lose", "count", self.write("other.txt", UPRIGHT), "link", "-o", path)
        with path.open() as source:
            self.assertEqual(self.start_efil("count", "-o", "link", stdin=source).wait(), 2)
        self.assertEqual(path.read_text(), BLINKER)


class AfterAFailure(CommandTest):
    def test_half_a_board_is_never_kept(self):
        self.write("glider.rle", GLIDER)
        self.efil("soup", "--size", 1000, "--seed", 1, "-o", "large.rle")
        stops = 0
        for kibibytes in range(300, 1300, 100):
            path = self.write("all.mc", "mine")
            run = self.start_efil("convert", "--memory", f"{kibibytes}K", "glider.rle", "large.rle", "glider.rle",
                                  "-o", path)
            status = run.wait()
            if path.read_text() == "mine":
                self.assertEqual(status, 3)
                stops += 1
            else:
                self.assertEqual(self.efil("info", path).count("population"), 2 if status else 3)
        self.assertGreater(stops, 0)


class Names(CommandTest):
    def test_no_file_gets_the_bytes_of_another_kind(self):
        for command in "render", "convert", "back":
            for name in "x.svg", "x.JPG", "x.html", "x.svg.gz", "x.mp4":
                self.assert_refused("cannot write a", command, "-o", name, stdin=BLINKER)
        for name in "x.png", "x.gif", "x.npy":
            self.assert_refused("is text", "info", "-o", name, stdin=BLINKER)
            self.assert_refused("is text", "census", "--soups", "1e12", "--root", "a", "-o", name)
        self.assertEqual(os.listdir(self.folder), [])

    def test_several_pictures_get_several_files(self):
        alone = []
        for board in BLINKER, UPRIGHT, ORPHAN:
            self.efil("render", "-o", "one.png", stdin=board)
            alone.append((self.folder / "one.png").read_bytes())
        boards = "\n".join([BLINKER, UPRIGHT, ORPHAN])
        for output, names in [("x.png", "x.png x-2.png x-3.png"), ("y%d.png", "y1.png y2.png y3.png"),
                              ("w", "w w-2 w-3")]:
            self.efil("render", "-o", output, stdin=boards)
            self.assertEqual([(self.folder / name).read_bytes() for name in names.split()], alone)
        self.efil("convert", "-o", "z.png", stdin=boards)
        self.assertEqual(self.efil("convert", "--to", "grid", "z.png", "z-2.png", "z-3.png"), boards)

    def test_a_number_goes_before_both_extensions(self):
        self.efil("render", "-o", "x.png.gz", stdin=BLINKER + "\n" + UPRIGHT)
        self.assertEqual(sorted(os.listdir(self.folder)), ["x-2.png.gz", "x.png.gz"])

    def test_binary_formats_share_no_output_with_others(self):
        self.write("glider.rle", GLIDER)
        for name in "board.png", "board.npy":
            self.efil("convert", "-o", name, stdin=BLINKER)
            for files in [name, "glider.rle"], ["glider.rle", name]:
                self.assert_refused("cannot hold both", "convert", *files, "-o", "both")
                self.assertEqual(self.efil("convert", *files, "--to", "rle").count("!"), 2)
        self.assertNotIn("both", os.listdir(self.folder))

    def test_an_option_with_nothing_to_act_on_is_noted(self):
        for arguments in ["count --scale 2", "back --scale 2", "back --json -o x.gif", "step --stats --to rle",
                          "eden --to rle"]:
            result = self.run_efil(*arguments.split(), stdin=BLINKER, status=int("eden" in arguments))
            self.assertIn("has no effect", result.stderr)

    def test_a_file_that_was_not_named_is_not_replaced(self):
        other = self.write("x-2.png", "mine")
        self.assert_refused("would replace x-2.png", "render", "-o", "x.png", stdin=BLINKER + "\n" + UPRIGHT)
        self.assertEqual((os.listdir(self.folder), other.read_text()), (["x-2.png"], "mine"))

    def test_a_picture_has_the_number_of_its_board(self):
        self.efil("back", "-o", "past%d.gif", stdin="\n".join([ORPHAN, BLINKER, ORPHAN, UPRIGHT]), status=1)
        self.assertEqual(sorted(os.listdir(self.folder)), ["past2.gif", "past4.gif"])

    def test_json_objects_hold_boards_in_their_own_format(self):
        self.efil("step", "--json", "-o", "out.json", stdin=BLINKER)
        self.assertIn(UPRIGHT.replace("\n", "\\n"), (self.folder / "out.json").read_text())
