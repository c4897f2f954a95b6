"""Reading, writing and drawing."""

import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
from reference import GLIDER, same

import efil

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")


@pytest.mark.parametrize("format", ["grid", "rle", "cells", "life105", "life106", "mc", "png", "matrix", "json", "npy"])
def test_formats_read_back(format, tmp_path):
    board = efil.soup((30, 11), seed=1, topology="plane").trim()
    board.save(tmp_path / "board.gz", format)
    assert gzip.decompress((tmp_path / "board.gz").read_bytes()) == board.to_bytes(format)
    for read in efil.load(tmp_path / "board.gz"), efil.parse(board.to_bytes(format)):
        assert same(read.trim(), np.asarray(board))
        assert read.format == format


def test_default_output_keeps_the_rule_and_the_grid(tmp_path):
    board = efil.soup(9, seed=2, topology="torus", rule="B36/S23")
    assert efil.parse(str(board)) == board
    board.save(tmp_path / "é.rle")
    assert efil.load(str(tmp_path / "é.rle")) == board
    with pytest.warns(efil.LossWarning, match="rule") as caught:
        board.save(tmp_path / "board.npy")
    assert caught[0].filename == __file__
    assert same(board, np.load(tmp_path / "board.npy"))


@pytest.mark.parametrize("boards", [1, 3])
def test_a_stack_stays_a_stack(tmp_path, boards):
    stack = np.random.default_rng(boards).integers(2, size=(boards, 5, 70)).astype("<f4")
    np.save(tmp_path / "in.npy", stack)
    efil.save_all(efil.load_all(tmp_path / "in.npy"), tmp_path / "out.npy")
    efil.save_all(efil.load_all(tmp_path / "in.npy"), tmp_path / "out.json")
    saved = np.load(tmp_path / "out.npy")
    assert saved.dtype == stack.dtype
    assert saved.tolist() == json.loads((tmp_path / "out.json").read_text()) == stack.tolist()


def test_file_objects(tmp_path):
    glider = efil.parse(GLIDER)
    for file in io.StringIO(), io.BytesIO():
        glider.save(file)
        file.seek(0)
        assert efil.load(file) == glider
    with open(tmp_path / "glider.mc", "w") as file:
        glider.save(file)
    assert efil.load(tmp_path / "glider.mc").format == "mc"
    with pytest.raises(efil.BadInput, match="not text"):
        glider.save(io.StringIO(), "png")


def test_many_boards(tmp_path):
    boards = [efil.soup(5, seed=seed) for seed in range(150)]
    efil.save_all(boards, tmp_path / "all.rle")
    assert list(efil.load_all(tmp_path / "all.rle")) == boards
    with pytest.raises(efil.BadInput, match="load_all"):
        efil.load(tmp_path / "all.rle")
    reader = efil.parse_all("x=3,y=1\n3o!\nx=1,y=1\n%!\n")
    assert next(reader).population == 3
    with pytest.raises(efil.BadInput):
        next(reader)


def test_errors_name_the_file_and_the_line(tmp_path):
    (tmp_path / "bad.rle").write_text("#C one\nx = 3, y = 3\nbo$2b%$3o!\n")
    with pytest.raises(efil.BadInput, match=r"bad\.rle: line 3: ") as caught:
        efil.load(tmp_path / "bad.rle")
    assert caught.value.line == 3
    with pytest.raises(FileNotFoundError):
        efil.load(tmp_path / "missing.rle")
    with pytest.raises(OSError, match="missing"):
        efil.parse(GLIDER).save(tmp_path / "missing" / "x.rle")


def test_a_failed_save_leaves_the_old_file(tmp_path):
    path = tmp_path / "kept.rle"
    path.write_text("old")
    with pytest.raises(efil.BadInput):
        efil.save_all([efil.parse(GLIDER), efil.parse(".?\n*.")], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_pictures(tmp_path):
    board = efil.soup(12, seed=4)
    picture = board.render(scale=8, theme="dark")
    picture.save(tmp_path / "board.png")
    assert same(efil.load(tmp_path / "board.png"), np.asarray(board))
    assert same(efil.parse(board.render(view=(2, 1, 5, 4))), np.asarray(board[1:5, 2:7]))
    assert board._repr_png_().startswith(b"\x89PNG")
    assert efil.Board([[0, 0]]).render_odds().format == "png"
    run = efil.parse(GLIDER).run(8)
    assert run.render(fps=10, hold=0).format == "gif"
    assert "data:image/gif" in run._repr_mimebundle_()["text/html"]
    with pytest.raises(efil.BadInput, match="is a PNG"):
        picture.save(tmp_path / "board.gif")
    with pytest.raises(efil.BadInput, match="render"):
        board.save(tmp_path / "board.svg")


def test_drawing():
    word = efil.draw("Hi")
    assert same(efil.draw("Hi", invert=True).crop(*word.frame), 1 - np.asarray(word))
    assert efil.draw("Hi", size=(40, 30), topology="torus").shape == (30, 40)
    cells = np.asarray(efil.soup(12, seed=5))
    for picture in 255 - 255 * cells, np.dstack([255 - 255 * cells] * 3), efil.Board(cells).to_bytes("png"):
        assert same(efil.draw_picture(picture, size=12), cells)


@pytest.mark.skipif(not FONT.exists(), reason="the font is not installed")
def test_fonts():
    with FONT.open("rb") as font:
        assert efil.draw("Ω", font=font, size=20) == efil.draw("Ω", font=FONT, size=20)
