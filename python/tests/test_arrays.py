"""Arrays in and out, and stepping."""

import numpy as np
import pytest
from reference import GLIDER, random_cells, same, step

import efil

GUN = "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"


@pytest.mark.parametrize("seed", range(30))
def test_boards_and_stacks_step_as_numpy_does(seed):
    rng = np.random.default_rng(seed)
    topology = ("bounded", "torus")[seed % 2]
    birth, survival = ([3], [2, 3]) if seed % 3 else (np.flatnonzero(rng.random(9) < 0.4) for _ in range(2))
    rule = f"B{''.join(map(str, birth))}/S{''.join(map(str, survival))}"
    stack = random_cells(rng, rng.choice([1, 7, 600]), *rng.integers(1, 70 if seed % 5 else 8, 2))
    generations = int(rng.integers(0, 4))
    expected = step(stack, generations, topology, birth, survival)
    assert np.array_equal(efil.step(stack, generations, topology=topology, rule=rule), expected)
    board = efil.Board(stack[0], topology=topology, rule=rule)
    assert same(board.step(generations), expected[0])
    assert board.step(generations, engine="dense", threads=2).generation == generations
    assert same(board, stack[0])


def test_a_long_run_of_a_stack_agrees_with_single_boards():
    stack = random_cells(np.random.default_rng(1), 2, 600, 25, 25)
    later = efil.step(stack, 300, topology="torus", threads=2)
    assert later.shape == stack.shape
    assert same(efil.Board(stack[1, 599], "torus").step(300), later[1, 599])


@pytest.mark.parametrize("dtype", [bool, "i1", "u1", "i2", ">u2", "i4", ">i8", "u8", float, object])
def test_any_type_and_any_strides(dtype):
    whole = random_cells(np.random.default_rng(2), 70, 140).astype(dtype)
    for cells in whole, whole.T, whole[::-1, ::-2], np.broadcast_to(whole[0], (3, 140)), np.asfortranarray(whole):
        assert same(efil.Board(cells), cells.astype(np.uint8))
        later = efil.step(cells)
        assert later.dtype == (bool if dtype is bool else np.uint8)
        assert np.array_equal(later, step(cells))
    assert same(efil.Board(whole.tolist()), whole)


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("u1", 2), ("u1", 255), ("i1", -1), ("i2", 256), ("i8", 2**32 + 1), ("i8", -1), (float, 0.5), (float, np.nan)],
)
def test_other_values_are_errors(dtype, value):
    cells = np.zeros((3, 70), dtype)
    cells[1, 66] = value
    for call in efil.Board, efil.step, lambda one: efil.count(one[None]), lambda one: efil.back(one[None]):
        with pytest.raises(efil.BadInput, match=rf"1, 66\] is {value}"):
            call(cells)


def test_an_array_by_columns_is_the_same_board():
    cells = random_cells(np.random.default_rng(3), 70, 140).astype(np.uint8)
    for setting in {"topology": "torus"}, {"topology": "plane"}, {"rule": "B3/S23:K140*,70"}:
        assert efil.Board(np.asfortranarray(cells), **setting) == efil.Board(cells, **setting)
    cells[1, 66] = 2
    with pytest.raises(efil.BadInput, match=r"1, 66\] is 2"):
        efil.Board(np.asfortranarray(cells))


def test_wrong_arguments_are_named():
    board = efil.Board([[1]])
    for call, error, words in [
        (lambda: efil.Board([1, 0]), ValueError, "1 dimensions"),
        (lambda: efil.Board([[1, 0], [1]]), efil.BadInput, "do not form an array"),
        (lambda: efil.Board([["1"]]), TypeError, "numbers or booleans"),
        (lambda: efil.Board(GLIDER), TypeError, "efil.parse"),
        (lambda: efil.Board(np.zeros((0, 3))), efil.BadInput, "from 1 to"),
        (lambda: efil.Board([[1]], topology="donut"), efil.BadInput, "'torus'"),
        (lambda: efil.Board([[1]], rule="B9"), efil.BadInput, "B9"),
        (lambda: efil.Board([[1]], rule="B3/S23\0x"), efil.BadInput, "NUL"),
        (lambda: board.step(-1), efil.BadInput, "at least 0"),
        (lambda: board.step(1.5), TypeError, "integer"),
        (lambda: board.step(2**1025), efil.BadInput, "1024"),
        (lambda: board.step(second=1), TypeError, "second"),
        (lambda: board.count(seconds=0), efil.BadInput, "above 0"),
        (lambda: efil.step([board]), TypeError, "own rule"),
        (lambda: efil.step([[1]], topology="plane"), efil.BadInput, "finite"),
        (lambda: efil.step([[1]], rule="B3/S23:T5,5"), efil.BadInput, "size"),
    ]:
        with pytest.raises(error, match=words):
            call()


def test_empty_things():
    assert efil.step(np.zeros((0, 4, 4), bool)).shape == (0, 4, 4)
    assert efil.count(np.zeros((0, 4, 4), bool)) == efil.count([]) == []
    dead = efil.parse("o!").step()
    assert np.asarray(dead).shape == (0, 0)
    assert efil.Board(np.asarray(dead), "plane") == dead == efil.Board.from_points([])


def test_a_rule_may_name_the_grid():
    board = efil.Board([[1, 1, 1]], rule="HighLife:K5*,3")
    assert (board.rule, board.topology, board.shape) == ("B36/S23", "klein-bottle", (3, 5))
    assert same(board.step(2), efil.step(np.asarray(board), 2, rule="B36/S23:K5*,3"))


def test_masked_cells_are_unspecified():
    cells = np.ma.array([[1, 7], [0, 1]], mask=[[0, 1], [0, 0]])
    board = efil.Board(cells)
    assert (board[0, 0], board[0, 1]) == (1, None)
    assert board.masked().tolist() == cells.tolist()
    assert board.count() == sum(efil.count([cells.filled(0), cells.filled(1)]))
    with pytest.raises(efil.BadInput, match="masked"):
        np.asarray(board)
    with pytest.raises(efil.BadInput, match="masked"):
        efil.step(cells)


def test_generations_and_coordinates_are_python_ints():
    glider = efil.parse(GLIDER)
    far = glider.step(4 * 10**100)
    assert far.stats == (4 * 10**100, 5, (10**100, 10**100, 3, 3))
    assert far == glider.move(10**100, 10**100)
    assert same(far.move(-(10**100), -(10**100)), np.asarray(glider))
    assert same(far, np.asarray(glider))
    assert (far[0, 0], far[0, 1]) == (0, 1)


def test_runs_give_the_first_every_kth_and_the_last():
    board = efil.soup(20, seed=3, topology="torus")
    run = board.run(25, every=10)
    assert list(run) == [board.step(n) for n in (0, 10, 20, 25)]
    assert list(run.stats()) == [later.stats for later in run]
    glider = efil.parse(GLIDER)
    for long in (
        board.run(601, every=2),
        board.run(601, every=100),
        glider.run(301, every=2),
        glider.move(2**63 - 8, 0).run(40),
    ):
        assert list(long.stats()) == [later.stats for later in long]


def test_identify():
    assert efil.parse(GLIDER).identify() == ("spaceship", 4, 1, 1, 0, 5, "xq4_153", "glider", True, {})
    gun = efil.parse(GUN).identify()
    assert (gun.kind, gun.period, gun.proved, gun.emits) == ("gun", 30, False, {"xq4_153": 1})
    assert efil.parse("b2o$2o$bo!").identify().generation == 1103
    with pytest.raises(efil.OutOfReach):
        efil.parse("b2o$2o$bo!").identify(100)


def test_census():
    rows = efil.census([efil.parse("3o!"), efil.parse("b2o$2o$bo!")])
    assert rows[0] == ("xs4_33", "block", 8, 1)
    assert ("xp2_7", "blinker", 5, 0) in rows
    assert efil.census_soups("test", 20) == efil.census(efil.named_soup(f"test{number}") for number in range(20))
