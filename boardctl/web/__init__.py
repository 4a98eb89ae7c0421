"""The page and its JSON API. `page.serving_page` is the way in."""
