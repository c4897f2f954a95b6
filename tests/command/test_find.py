"""efil find, and back under constraints."""
import json
import re

from support import CommandTest

BLOCK = "x = 2, y = 2\n2o$2o!\n"


class Find(CommandTest):
    def codes(self, *arguments, **options):
        return self.efil("find", *arguments, "--to", "apgcode", **options).split()

    def test_answers_are_what_was_asked_for(self):
        for arguments, kind in [("--size 16x5 --period 3 --move 0,1", "xq3_"),
                                ("--width 12 --period 3 --move 0,-1 --symmetry D2|", "xq3_"),
                                ("--size 8x8 --period 5 --symmetry d2|", "xp5_"),
                                ("--width 12 --period 3 --move 1,0 --symmetry D2-", "xq3_"),
                                ("--size 14x14 --period 4", "xp4_"),
                                ("--size 60x60", "xs")]:
            found = self.efil("find", *arguments.split())
            self.assertTrue(self.efil("convert", "--to", "apgcode", stdin=found).startswith(kind), arguments)

    def test_lists_say_what_they_leave_out(self):
        result = self.run_efil("find", "--size", 3, "--all", "--to", "apgcode")
        self.assertCountEqual(result.stdout.split(), ["xs4_33", "xs4_252", "xs5_253", "xs6_356"])
        self.assertIn("position, phase and orientation", result.stderr)
        self.assertEqual(len(self.codes("--size", 3, "--copies")), 11)
        self.assertEqual(len(set(self.codes("--size", 12, "--period", 2, "--limit", 7))), 7)
        self.assertCountEqual(self.codes("--width", 7, "--period", 4, "--move", "0,2", "--all"),
                              ["xq4_6frc", "xq4_27dee6", "xq4_27deee6"])
        ships = self.efil("find", "--width", 8, "--period", 4, "--move", "0,2", "--limit", 9)
        self.assertEqual(len(set(re.findall("^x[^!]*", ships, re.M))), 9)

    def test_none_and_unknown_differ(self):
        self.assert_refused("no oscillator of period 3", "find", "--size", 5, "--period", 3, status=1)
        self.assert_refused("time limit", "find", "--size", 20, "--period", 19, "--time", 0.2, status=3)
        answer = json.loads(self.efil("find", "--size", 1, "--json", status=1))
        self.assertEqual((answer["index"], answer["status"]), (1, "no"))

    def test_contradictions_are_refused(self):
        for message, arguments in [("needs a square", "--size 4x5 --symmetry C4"),
                                   ("cannot move", "--size 5 --period 4 --move 1,0 --symmetry D2|"),
                                   ("faster", "--size 5 --period 2 --move 3,0"),
                                   ("no symmetry", "--size 5 --symmetry D3"),
                                   ("does not keep", "--size 5 --rule B2/S34H --symmetry D2|"),
                                   ("just one of", "--size 5 --width 5"),
                                   ("C1 or D2", "--width 5 --symmetry C2"),
                                   ("give a size", "--width 5 --copies"),
                                   ("even period", "--width 5 --period 3 --move 0,1 --symmetry glide"),
                                   ("needs a move", "--size 5 --period 2 --symmetry glide"),
                                   ("B0", "--size 5 --rule B03/S23"),
                                   ("one pattern", "--size 5 --all --smallest")]:
            self.assert_refused(message, "find", *arguments.split())

    def test_files_are_completed(self):
        self.write("rotor.txt", "* * * * *\r\n* 1 1 1 *\r\n* * * * *\r\n")
        self.assertEqual(self.codes("rotor.txt", "--period", 2, "--smallest"), ["xp2_7"])
        self.assertEqual(len(re.findall("^x", self.efil("find", "rotor.txt", "--period", 2, "--history"), re.M)), 2)
        self.assertEqual(self.codes("--smallest", stdin="x = 3, y = 3\n?o?$obo$3?!\n"), ["xs4_252"])

    def test_faults_in_a_file_name_their_line(self):
        self.assert_refused(":2: this row has 3 cells", "find", stdin="a b\na b c\n")
        self.assert_refused(":4: generation 1 has 1 rows", "find", stdin="a b\nc d\n\na b\n")
        self.assert_refused(":2: 'a.b' is no cell", "find", stdin="a b\n* a.b\n")
        self.assert_refused("nothing to find", "find", stdin=BLOCK)

    def test_a_checkpoint_belongs_to_its_search(self):
        search = ["find", "--size", "9x6", "--period", 3, "--max-population", 12, "--copies", "--checkpoint", "saved"]
        first, second = (re.findall("^[^#x].*!", self.efil(*search), re.M) for _ in range(2))
        self.assertEqual(len(first), 4)
        self.assertCountEqual(first, second)
        self.assert_refused("saved", "find", "--size", 7, "--period", 4, "--checkpoint", "saved")

    def test_a_still_life_has_a_true_past(self):
        for extra in [], ["--symmetry", "D8"], ["-n", 2]:
            ancestor = json.loads(self.efil("back", "--different", "--json", *extra, stdin=BLOCK))["board"]
            self.assertNotEqual(self.efil("convert", "--to", "life106", stdin=ancestor),
                                self.efil("convert", "--to", "life106", stdin=BLOCK))
            later = self.efil("step", "-n", 2, stdin=ancestor)
            self.assertEqual(self.efil("convert", "--to", "apgcode", stdin=later).strip(), "xs4_33")
        self.assert_refused("no D2. ancestor", "back", "--symmetry", "D2|", stdin="**.\n**.\n...\n", status=1)
        self.assert_refused("must be exact", "back", "--different", "--nearest", stdin=BLOCK)
