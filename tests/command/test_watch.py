"""efil watch, in a real terminal."""
import os
import re
import shlex
import shutil
import signal
import textwrap
import unittest

from support import EFIL, CommandTest, needs_posix
from terminal import Terminal

GLIDER = "#N Gli\033[2Jder\nx = 3, y = 3\nbo$2bo$3o!\n"


def picture(screen):
    return textwrap.dedent("\n".join(screen.splitlines()[:-2])).strip("\n")


def corner(screen):
    """Where the first character of the picture is."""
    lines = screen.splitlines()
    row = next(number for number, line in enumerate(lines) if line)
    return len(lines[row]) - len(lines[row].lstrip()), row


class NoTerminal(CommandTest):
    def test_it_is_refused(self):
        self.assert_refused("watch needs a terminal", "watch", stdin=GLIDER)


@unittest.skipUnless(shutil.which("tmux"), "tmux is not installed")
@needs_posix
class Watch(CommandTest):
    def watch(self, board=GLIDER, options="--paused"):
        """Pipes the board in. The shell then says how efil ended, and whether the terminal's modes are as before."""
        self.write("board", board)
        efil = shlex.quote(f"echo $$ > pid; exec {shlex.quote(EFIL)} watch {options}")
        self.terminal = Terminal(self.folder, f"ulimit -c 0; trap : INT; modes=$(stty -g); cat board | sh -c {efil}; "
                                 'code=$?; [ "$modes" = "$(stty -g)" ] && echo "restored $code."; read', columns=100)
        self.addCleanup(self.terminal.close)
        return self.terminal.wait_for("q quit")

    def press(self, key, then):
        self.terminal.press(*key.split())
        return self.terminal.wait_for(then)

    def assert_restored(self, code):
        self.terminal.wait_for(f"restored {code}.")
        self.assertEqual(self.terminal.tmux("display", "-p", "#{alternate_on}#{cursor_flag}#{wrap_flag}"), "011\n")

    def test_a_tube_is_shown_as_near_as_its_pattern_allows(self):
        self.assertIn("zoom 2:1", self.watch(GLIDER.replace("y = 3", "y = 3, rule = B3/S23:T0,20")))

    def test_step_zoom_and_dots(self):
        screen = self.watch()
        self.assertEqual(picture(screen), "  ██\n    ██\n██████")
        self.assertIn("generation 0  population 5  paused", screen)
        self.assertIn("Gli?[2Jder", screen)
        self.assertEqual(picture(self.press("o", "zoom 1:1")), " ▄\n▄▄█")
        self.assertEqual(picture(self.press("n", "generation 1 ")), "▀▄█\n ▀")
        self.assertRegex(picture(self.press("m +", "step 2")), "^[ \n\u2801-\u28ff]+$")
        self.terminal.press("q")
        self.assert_restored(0)

    def test_pan_fit_and_resize(self):
        x, y = corner(self.watch())
        moved = corner(self.press("Left Down +", "step 2"))
        self.assertTrue(moved[0] > x and moved[1] < y)
        self.assertEqual(corner(self.press("f +", "step 4")), (x, y))
        self.terminal.tmux("resize-window", "-x", "120", "-y", "40")
        self.assertEqual(corner(self.terminal.wait_for("\n" * 17 + "generation")), (x + 10, y + 8))

    def test_it_plays_follows_and_pauses(self):
        self.watch(options="--every 1000")
        self.terminal.wait_for("zoom 2:1")
        screen = self.press("n Space Space", "paused")
        self.assertGreaterEqual(int(re.search(r"generation (\d+)", screen)[1]), 1000)
        self.assertEqual(picture(screen), "  ██\n    ██\n██████")

    def test_a_large_grid_is_drawn_as_density(self):
        self.assertRegex(self.watch(self.efil("soup", "--size", 1000)), "▀{100}\n.*zoom 1:32")

    def test_back_finds_a_parent(self):
        board = picture(self.watch("3 3\n...\n***\n...\n"))
        self.assertNotEqual(picture(self.press("b", "went back")), board)
        self.assertEqual(picture(self.press("n", "q quit")), board)

    def test_back_from_a_garden_of_eden(self):
        self.watch("1 1\n*\n")
        self.assertIn("population 1 ", self.press("b", "no "))

    def test_the_terminal_is_restored_after_a_signal(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGUSR1):
            with self.subTest(number.name):
                self.setUp()
                self.watch(options="")
                os.kill(int((self.folder / "pid").read_text()), number)
                self.assert_restored(128 + number)
