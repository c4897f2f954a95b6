"""efil eden and efil verify."""
import json

from support import ROOT, SHARED, CommandTest, needs_shared

FULL = "6 6\n" + "******\n" * 6
# Under B/S8 a live cell needs a full block, so two cannot have a dead one between them.
GAP = "x = 3, y = 1, rule = B/S8\nobo!\n"


class EdenTest(CommandTest):
    def test_verdicts(self):
        self.assertEqual(self.efil("eden", stdin=FULL), "Garden of Eden.\n")
        self.assertEqual(self.efil("eden", stdin=GAP), "Garden of Eden.\n")
        self.assertEqual(self.efil("eden", stdin="x = 3, y = 1\n3o!\n", status=1), "Not a Garden of Eden.\n")
        self.assertEqual(json.loads(self.efil("eden", "--json", "--patch", stdin=FULL, status=1)),
                         {"index": 1, "status": "no", "garden_of_eden": False})

    def test_a_proof_of_version_1_verifies(self):
        self.assertIn("Verified: the 5x1 bounded grid", self.efil("verify", ROOT / "tests/data/version-1-proof"))

    def test_a_no_goes_to_a_file_but_not_over_an_orphan(self):
        path = self.write("out", "kept")
        self.efil("eden", "--patch", "--shrink", "-o", path, stdin=FULL, status=1)
        self.assertEqual(path.read_text(), "kept")
        self.efil("eden", "--patch", "-o", path, stdin=FULL, status=1)
        self.assertEqual(path.read_text(), "Not a Garden of Eden.\n")

    def test_a_shrunk_orphan_needs_each_of_its_cells(self):
        orphan = self.efil("eden", "--shrink", stdin=FULL)
        self.assertIn("?", orphan)
        self.efil("eden", stdin=orphan)
        for index, cell in enumerate(orphan):
            if cell == "*":
                self.efil("eden", stdin=orphan[:index] + "?" + orphan[index + 1:], status=1)

    def test_an_orphan_is_found_in_a_large_board(self):
        rows = [["."] * 150 for _ in range(150)]
        rows[70][80] = rows[70][82] = "*"
        board = "150 150\n" + "".join("".join(row) + "\n" for row in rows)
        orphan = self.efil("eden", "--patch", "--rule", "B/S8", "--shrink", "--proof", "proof", stdin=board)
        self.assertEqual(orphan, "1 3\n*.*\n")
        self.efil("verify", "proof")

    def test_a_large_random_board(self):
        self.efil("eden", "--torus", stdin=self.efil("soup", "--size", 80, "--density", 0.6, "--to", "grid"))

    def test_no_proof_is_written_for_a_board_with_a_parent(self):
        self.efil("eden", "--proof", "proof", "--patch", stdin=FULL, status=1)
        self.assertFalse((self.folder / "proof").exists())

    @needs_shared
    def test_known_orphans(self):
        folder = SHARED / "eden"
        for path in [*folder.glob("gardenofeden*"), *folder.glob("lexicon*"), *folder.glob("*22x22*")]:
            self.assertEqual(self.efil("eden", path), "Garden of Eden.\n", path)
        self.assert_refused("no parent of any size", "back", folder / "gardenofeden11.rle", status=1)
        self.efil("eden", "--proof", "proof", folder / "gardenofeden8x12.rle")
        self.assertIn("12x8 patch", self.efil("verify", "proof"))

    @needs_shared
    def test_the_spiral_needs_its_last_cell(self):
        spiral = (SHARED / "eden" / "a196447_spiral266.txt").read_text()
        self.efil("eden", "--patch", stdin=spiral)
        self.efil("eden", "--patch", stdin=spiral.replace("\nO", "\n?", 1), status=1)

    @needs_shared
    def test_known_patterns_with_a_parent(self):
        for name in ("grandfatherproblemsolved.rle", "selfforcing.txt"):
            self.efil("back", "--patch", SHARED / "eden" / name)


class VerifyTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.efil("eden", "--proof", "proof", stdin=FULL)

    def assert_rejected_with(self, name, change, reason):
        path = self.folder / "proof" / name
        sound = path.read_text()
        path.write_text(change(sound))
        result = self.run_efil("verify", "proof", status=1)
        self.assertEqual(result.stdout, "Rejected.\n")
        self.assertRegex(result.stderr, reason)
        path.write_text(sound)

    def test_a_sound_proof(self):
        self.assertIn("6x6 bounded grid", self.efil("verify", "proof"))

    def test_a_changed_board(self):
        for change in (lambda text: text.replace("O", ".", 1), lambda text: text.replace("O", "?", 1),
                       lambda text: text.replace("B3", "B34"), lambda text: text.replace(":P", ":T")):
            self.assert_rejected_with("board.cells", change, r"formula.cnf:\d+: this clause does not follow")

    def test_an_added_clause(self):
        def add(text):
            comment, header, rest = text.split("\n", 2)
            return f"p cnf 36 {int(header.split()[3]) + 1}\n13 0\n{rest}"
        self.assert_rejected_with("formula.cnf", add, "formula.cnf:2: this clause does not follow")

    def test_a_cut_proof(self):
        self.assert_rejected_with("proof.drat", lambda text: text[:-2], "ends before the empty clause")
        self.assert_rejected_with("proof.drat", lambda text: text[:len(text) // 2], "proof.drat")
        self.assert_rejected_with("proof.drat", lambda text: "0\n", "proof.drat:1: this step does not follow")

    def test_a_missing_file_is_not_a_verdict(self):
        (self.folder / "proof" / "proof.drat").unlink()
        self.assert_refused("proof.drat", "verify", "proof")
