"""What 200 kills at random moments of a match cost."""

import os

from benchmarks.harness import scratch, show
from tests.daemon.kills import clock_error, killed_and_restarted, losses

KILLS = 200


def main() -> None:
    print(f"{KILLS} times kill -9")
    os.environ["BOARDCTL_PORT"] = "0"
    with scratch() as data:
        pairs = list(killed_and_restarted(data, seed=1, kills=KILLS))
    show("games finished", str(pairs[-1][1]["match"]["games"]))
    show(
        "kills that lost a settled move, a score or a setting",
        str(sum(bool(losses(*p)) for p in pairs)),
    )
    show("largest error in a clock", f"{max(clock_error(*pair) for pair in pairs):.2f} s")


if __name__ == "__main__":
    main()
