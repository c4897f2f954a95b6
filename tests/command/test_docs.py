"""Runs the console blocks of the README and the docs, and compares their output.

A page's commands run in turn in one folder, which starts with a copy of examples/. Output is standard output and
standard error together, and a line of three dots stands for any lines. `echo $?` shows an exit code.
"""
import os
import re
import shutil
import subprocess
from pathlib import Path

from support import EFIL, ROOT, CommandTest, needs_posix

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def transcript(page):
    """Each command, with the output that the page shows."""
    for block in re.findall(r"^```console\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            yield re.fullmatch(r"((?:.*\\\n)*.*)\n((?s:.*))", entry).groups()


def pattern_of(shown):
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in shown.splitlines(True))


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Docs(CommandTest):
    def follow(self, page):
        folder = self.folder / page.stem
        shutil.copytree(ROOT / "examples", folder / "examples")
        (folder / "scripts").mkdir()
        (folder / "scripts" / "efil").symlink_to(EFIL)
        environment = {**os.environ, "PATH": f"{Path(EFIL).parent}:{os.environ['PATH']}"}
        steps, status = list(transcript(page.read_text())), 0
        self.assertTrue(steps, "a console block has no command")
        for command, shown in steps:
            self.assertTrue(status == 0 or command == "echo $?", f"the command before '{command}' exited {status}")
            result = subprocess.run(["bash", "-o", "pipefail", "-c", f"(exit {status}); {command}"], cwd=folder,
                                    env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT, text=True, timeout=300)
            status = result.returncode
            if not re.fullmatch(pattern_of(shown), result.stdout):
                self.assertEqual(shown, result.stdout, command)
        self.assertEqual(status, 0, "the last command failed")

    @needs_posix
    def test_every_console_block_shows_what_happens(self):
        pages = [page for page in PAGES if "```console" in page.read_text()]
        self.assertGreater(len(pages), 3)
        for page in pages:
            with self.subTest(page.name):
                self.follow(page)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for name, heading in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name} links to {name}")
                if heading:
                    self.assertIn(heading, anchors_of(target), f"{page.name} links to {name}#{heading}")

    def test_the_library_page_shows_the_example_as_it_is(self):
        shown = re.search(r"```c\n(.*?)```", (ROOT / "docs" / "library.md").read_text(), re.DOTALL)[1]
        self.assertTrue((ROOT / "examples" / "step.c").read_text().endswith(shown))
