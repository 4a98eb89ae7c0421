"""Ways to use the page in a browser."""

from playwright.sync_api import expect

PHONE, DESKTOP, TELEVISION = (360, 740), (1280, 800), (1920, 1080)
_SHOWS = """(moves) => String(moves) === String([...document.querySelectorAll(".moves li > *")].map(
  (move) => [...move.childNodes].filter((part) => !part.matches?.(".sign"))
    .map((part) => part.textContent).join("")))"""


def square(page, name):
    return page.locator(f"[data-square={name}]")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def centre(element):
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, source, target):
    page.mouse.move(*centre(source))
    page.mouse.down()
    page.mouse.move(*centre(target), steps=6)
    page.mouse.up()


def shows_moves(page, moves):
    """With any mark of a doubt, and without those of a review, which may come at any time."""
    page.wait_for_function(_SHOWS, arg=moves.split(), timeout=30_000)


def play(page, move, moves):
    drag(page, square(page, move[:2]), square(page, move[2:]))
    shows_moves(page, moves)


def board_to_try(served, visit, **options):
    served.serve().client.command("players", first="Alice", second="Ben")
    page = visit(f"{served.url}/#/try", **options)
    expect(square(page, "e2")).to_have_attribute("data-piece", "P")
    expect(page.locator(".headline")).to_contain_text("Ready")
    return page


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link, exact=True).click()
    return download.value.path().read_text()
