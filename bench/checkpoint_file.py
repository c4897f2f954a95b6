"""Reads a checkpoint as docs/long-runs.md describes it, for the benchmark and the tests."""
import io
import zlib
from dataclasses import dataclass
from pathlib import Path

FIRST_LINE, IN_HAND_LINES = b"efil checkpoint 1\n", (b"efil checkpoint 2\n", b"efil checkpoint 3\n")


@dataclass
class Part:
    number: int
    nanoseconds: int
    result: bytes


@dataclass
class Job:
    fingerprint: int
    title: str
    parts: int
    plan: bytes
    finished: list[Part]
    bookmarks: list[Part]


class Unpacker(io.BytesIO):
    def more(self) -> bool:
        return self.tell() < len(self.getbuffer())

    def number(self) -> int:
        byte = self.read(1)[0]
        return byte if byte < 0x80 else byte - 0x80 + (self.number() << 7)

    def string(self) -> bytes:
        return self.read(self.number())


def read_job(fields: Unpacker) -> Job:
    job = Job(fields.number(), fields.string().decode(), fields.number(), fields.string(), [], [])
    while fields.more():
        part = Part(fields.number(), fields.number(), fields.string())
        (job.finished if part.number < job.parts else job.bookmarks).append(part)
    return job


def read_jobs(path: Path) -> list[Job]:
    """Any snapshot is passed over."""
    content = path.read_bytes()
    start, end = len(FIRST_LINE), len(content) - 4
    if content.startswith(IN_HAND_LINES):
        fields = Unpacker(content[start:start + 20])
        _, length = fields.number(), fields.number()
        start += fields.tell()
        end = start + length
    if (not content.startswith((FIRST_LINE, *IN_HAND_LINES))
            or zlib.crc32(content[:end]).to_bytes(4, "little") != content[end:end + 4]):
        raise ValueError(f"{path} is not a whole checkpoint")
    strings, jobs = Unpacker(content[start:end]), []
    while strings.more():
        jobs.append(read_job(Unpacker(strings.string())))
    return jobs
