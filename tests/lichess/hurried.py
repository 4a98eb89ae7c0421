"""`python -m tests.lichess.hurried` is boardctl, with less patience for Lichess."""

from boardctl.cli import main
from boardctl.services.lichess import patience

KEEP_ALIVE = 0.3
PATIENCE = {
    "PAUSE": 2.0,
    "SILENCE": 3.0,
    "ANSWER_IN_GAME": 3.0,
    "NEWS": 1.5,
    "FIRST_RETRY": 0.1,
    "LONGEST_RETRY": 0.5,
    "LONGEST_RETRY_IN_GAME": 0.5,
}

if __name__ == "__main__":
    vars(patience).update(PATIENCE)
    main()
