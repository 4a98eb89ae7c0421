from playwright.sync_api import expect

from tests.importing.samples import CHESSBASE, LICHESS, bring, many, pgn
from tests.web.served import LAN

PGN = {"Content-Type": "application/x-chess-pgn"}


def test_only_an_owner_may_import_and_only_pgn_of_a_stated_size(served):
    served.serve("--lan", settings=LAN + "spectators = true")
    assert served.client.post("/api/import", LICHESS, PGN).status == 401
    owner = served.paired()
    assert owner.post("/api/import", LICHESS, {"Content-Type": "text/plain"}).status == 415
    assert owner.post("/api/import", None, PGN | {"Content-Length": str(2**30)}).status == 413
    report = owner.post("/api/import", "".join(many(1200)), PGN).json
    assert (report["imported"], report["problems"]) == (1200, [])
    assert not list(served.data.glob(".boardctl-partial-*"))


def test_files_chosen_on_the_page_join_the_archive(served, visit):
    page = visit(f"{served.serve().url}/#/archive")
    content = (CHESSBASE + pgn("1. e5", White="<b>Al</b>") + LICHESS).encode("cp1252")
    file = {"name": "club.pgn", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("PGN files").set_input_files([file])
    expect(page.get_by_text("club.pgn: Imported 2 games; 1 could not be read.")).to_be_visible()
    expect(page.get_by_text("Line 18: game 2, <b>Al</b> - Bo: illegal san")).to_be_visible()
    page.get_by_role("link", name="zoe_1").last.click()
    expect(page.get_by_text("zoe_1 won (time)").first).to_be_visible()


def test_an_imported_game_claims_no_more_than_its_file_says(served, visit):
    bring(served.data, pgn("1. e4 d5 2. exd5 c6 3. dxc6 a6 4. cxb7 a5 5. bxa8=R") + LICHESS)
    page = visit(f"{served.serve().url}/#/game/1")
    expect(page.get_by_text("Clock unknown")).to_be_visible()
    expect(page.get_by_text("Time used")).to_be_hidden()
    expect(page.get_by_text("Moves to check")).to_be_hidden()
    page.goto(f"{served.url}/#/game/2")
    expect(page.get_by_text("Time used")).to_be_visible()
