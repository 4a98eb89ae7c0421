import chess
from playwright.sync_api import expect

from tests.web.browsing import board_to_try, button, drag, play, square


def test_a_second_piece_of_ones_own_is_picked_up_and_not_captured(served, visit):
    page = board_to_try(served, visit)
    drag(page, square(page, "b1"), square(page, "d2"))
    for name in ("g1", "e2", "e4"):
        square(page, name).click()
    expect(page.locator(".moves li > *")).to_have_text(["e4"])
    for name, piece in (("b1", "N"), ("d2", "P"), ("g1", "N"), ("e4", "P")):
        expect(square(page, name)).to_have_attribute("data-piece", piece)
    for word in ("castle", "en passant", "last rank"):
        expect(page.locator(".steps")).to_contain_text(word)


def test_a_position_chosen_after_touching_a_piece_is_put_on_the_board(served, visit):
    page = board_to_try(served, visit)
    for _ in range(2):
        square(page, "e2").click()
    served.client.command("variant", variant="chess960", position=0)
    for name in ("a1", "c1", "d1", "h8"):
        piece = chess.Board.from_chess960_pos(0).piece_at(chess.parse_square(name))
        expect(square(page, name)).to_have_attribute("data-piece", piece.symbol())
    play(page, "d1c3", "Nc3")


def test_on_a_small_phone_the_board_and_its_buttons_fit_together(shared, visit):
    page = visit(f"{shared.url}/#/try", (360, 640))
    expect(page.locator(".spares .piece").first).to_be_visible()
    for part in (page.locator(".board"), page.locator(".key").last, button(page, "Hold both")):
        expect(part).to_be_in_viewport(ratio=1)
