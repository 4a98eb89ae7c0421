"""A card that the first release was installed on and has played on, under today's installer."""

from emulated_pi import images
from emulated_pi.machine import Pi
from tests.support import FOOLS_MATE

FIRST_RELEASE = "ae57db9"
KEPT = ("id", "white", "black", "result", "time_control", "moves", "clocks")


def games_of(pi):
    games = [pi.api(f"games/{game['id']}") for game in pi.api("games")["games"]]
    return [{key: game[key] for key in KEPT} for game in games]


def test_an_upgrade_keeps_the_games_the_settings_and_the_phone(blank_card, tmp_path):
    card = images.copy_of(blank_card, tmp_path / "card.img")
    images.install(card, images.check_out(FIRST_RELEASE, tmp_path / "release"))
    with Pi(card) as old:
        old.run("printf '[clock]\\npresets = [\"7+2\"]\\n' >/etc/boardctl/settings.toml")
        old.pair()
        old.command("players", first="Zoë", second="Ben")
        old.command("clock", time_control="5+3")
        old.play(FOOLS_MATE, press=True, think=0.3)
        old.wait(3)
        old.pack_up(pause=0.2)
        old.play("d4 d5 c4 dxc4", press=True, think=0.3)
        old.wait(2)
        games, match = games_of(old), old.status["match"]
        old.run("systemd-run --on-active=1 --timer-property=AccuracySec=1ms systemctl poweroff")
        assert old.wait_until_off() == 0
    assert [(game["result"], len(game["moves"])) for game in games] == [("*", 4), ("0-1", 4)]

    images.install(card)
    with Pi(card, old.cookie, old.closed) as new:
        assert games_of(new) == games
        assert new.status["match"].items() >= match.items()
        assert "7+2" in str(new.api("choices")["time_controls"])
        new.board = old.board
        new.command("resume")
        new.play("e4", press=True)
        assert new.status["game"]["san"] == "d4 d5 c4 dxc4 e4".split()
        assert "Zoë" in new.cli("export")
    card.unlink()
