import random

import pytest

from boardctl.review.marks import accuracies, evaluation, judgement
from boardctl.services.engine.chances import MATE


@pytest.mark.parametrize(
    ("before", "after", "mark"),
    [
        (0, -54, None),
        (0, -55, "inaccuracy"),
        (0, -110, "inaccuracy"),
        (0, -111, "mistake"),
        (0, -168, "mistake"),
        (0, -169, "blunder"),
        (3000, 1000, None),
        (-700, 2 - MATE, "blunder"),
        (-701, 2 - MATE, "mistake"),
        (-1000, 2 - MATE, "inaccuracy"),
        (MATE - 1, 700, "blunder"),
        (MATE - 1, 999, "mistake"),
        (MATE - 1, 1000, "inaccuracy"),
        (MATE - 1, 1 - MATE, "blunder"),
        (MATE - 1, MATE - 9, None),
        (MATE - 1, MATE, None),
        (9 - MATE, 1 - MATE, None),
    ],
)
def test_marks_are_lichesss(before, after, mark):
    assert judgement(before, after) == mark


def test_a_mate_counts_as_ten_pawns():
    assert evaluation(3 - MATE).mate == -3
    assert evaluation(3 - MATE).chance == evaluation(-1000).chance == 2.5


def test_accuracy_is_the_mean_of_a_weighted_and_a_harmonic_mean():
    # White's moves score 100 and 41.02, with the weights 0.5 and 10: means of 43.83 and 58.18.
    assert accuracies([50, 50, 50, 30], white_begins=True) == (51.0, 100.0)


def test_a_side_that_has_not_moved_has_no_accuracy():
    assert accuracies([50, 70], white_begins=False) == (None, 41.0)


def test_accuracy_does_not_depend_on_colour():
    whim = random.Random(1)
    for plies in range(2, 120, 7):
        chances = [whim.uniform(2.5, 97.5) for _ in range(plies + 1)]
        mirrored = [100 - chance for chance in chances]
        assert accuracies(chances, True) == accuracies(mirrored, False)[::-1]
