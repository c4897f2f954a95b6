"""A real terminal, in a tmux server of its own."""
import os
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path


class Terminal:
    def __init__(self, folder: Path, command: str, columns: int = 80, rows: int = 24) -> None:
        self.socket = folder / "tmux"
        self.tmux("new-session", "-d", "-x", str(columns), "-y", str(rows), "-c", str(folder), "bash", "-c", command)

    def tmux(self, *arguments: str) -> str:
        return subprocess.run(["tmux", "-u", "-f", "/dev/null", "-S", self.socket, *arguments], check=True,
                              capture_output=True, encoding="utf-8").stdout

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def screen(self) -> str:
        return self.tmux("capture-pane", "-p")

    def wait_for(self, text: str) -> str:
        """The screen, once it shows the text."""
        deadline = time.monotonic() + 60
        while text not in (screen := self.screen()):
            if time.monotonic() > deadline:
                raise AssertionError(f"{text!r} did not appear on\n{screen}")
            time.sleep(0.02)
        return screen

    def close(self) -> None:
        """LeakSanitizer can spin for ever in a program that exits on a hang-up, so nothing is left to exit."""
        group = int(self.tmux("display-message", "-p", "#{pane_pid}"))
        self.tmux("kill-server")
        with suppress(ProcessLookupError):
            os.killpg(group, signal.SIGKILL)
