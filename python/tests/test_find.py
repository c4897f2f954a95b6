"""Searches for patterns, and ancestors under constraints."""

import pytest

import efil


def test_the_smallest_diagonal_ship_is_the_glider():
    glider = efil.find(size=5, period=4, move=(1, 1), smallest=True)
    assert glider.population == 5
    assert glider.step(4) == glider.move(1, 1)


def test_none_is_a_proof_and_a_limit_is_not():
    assert efil.find(width=6, period=4, move=(0, 1)) is None
    with pytest.raises(efil.LimitReached):
        efil.find(size=20, period=19, seconds=0.1)
    for seconds in 1, 4, 16:
        with pytest.raises(efil.OutOfTime) as limit:
            efil.find(size=14, period=4, smallest=True, threads=1, seconds=seconds)
        if limit.value.best is not None:
            break
    assert limit.value.best.step(4) == limit.value.best
    with pytest.raises(efil.BadInput, match="square"):
        efil.find(size=(4, 5), symmetry="C4")


def test_lists_are_whole_and_lazy(tmp_path):
    assert len(list(efil.find_all(size=3))) == 4
    assert len(set(efil.find_all(size=4, copies=True, checkpoint=tmp_path / "saved"))) == 82
    first = next(efil.find_all(size=12, period=2, rule="B36/S23"))
    assert first.step(2) == first != first.step()


def test_partial_patterns_come_in_three_ways(tmp_path):
    text = "???\n???\n???\n"
    (tmp_path / "grid").write_text("* * *\n* * *\n* * *\n")
    for partial in text, efil.parse(text), tmp_path / "grid":
        assert len(list(efil.find_all(partial))) == 11


def test_a_still_life_has_a_true_past():
    block = efil.parse("2o$2o!")
    parent = block.back(different=True, symmetry="C2")
    assert parent != block == parent.step()
    assert block.smallest_ancestor(different=True).board.population == 3
    assert set(block.ancestors()) - set(block.ancestors(different=True)) == {block}
