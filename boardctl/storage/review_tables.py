"""The tables of the reviews' file."""


def _adding(row: str, sign: str) -> str:
    return f"""
    INSERT INTO totals VALUES (
        {row}.facet, {row}.player, {row}.key, {sign}1, {sign}({row}.points = 1),
        {sign}({row}.points = 0.5), {sign}{row}.times,
        {sign}({row}.accuracy NOTNULL), {sign}ifnull({row}.accuracy, 0)
    ) ON CONFLICT DO UPDATE SET
        games = games + excluded.games, wins = wins + excluded.wins,
        draws = draws + excluded.draws, times = times + excluded.times,
        reviewed = reviewed + excluded.reviewed, accuracy = accuracy + excluded.accuracy;
    """


TABLES = f"""
CREATE TABLE IF NOT EXISTS reviews (
    game INTEGER PRIMARY KEY, moves INTEGER NOT NULL,
    checksum INTEGER NOT NULL, record TEXT NOT NULL
);

-- For the players' pages. The triggers keep `totals` equal to the sums of `entries`.
CREATE TABLE IF NOT EXISTS listed (game INTEGER PRIMARY KEY, stamp INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS entries (
    player TEXT, facet TEXT, key TEXT, game INTEGER,
    points REAL NOT NULL, accuracy REAL, times INTEGER NOT NULL, ply INTEGER,
    PRIMARY KEY (player, facet, key, game)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS entries_by_game ON entries (game);
CREATE TABLE IF NOT EXISTS totals (
    facet TEXT, player TEXT, key TEXT, games INTEGER, wins INTEGER, draws INTEGER,
    times INTEGER, reviewed INTEGER, accuracy REAL,
    PRIMARY KEY (facet, player, key)
) WITHOUT ROWID;
CREATE TRIGGER IF NOT EXISTS entry_added AFTER INSERT ON entries BEGIN {_adding("new", "+")} END;
CREATE TRIGGER IF NOT EXISTS entry_removed AFTER DELETE ON entries BEGIN
    {_adding("old", "-")}
    DELETE FROM totals WHERE (facet, player, key, games) = (old.facet, old.player, old.key, 0);
END;

CREATE TABLE IF NOT EXISTS puzzles (
    player TEXT, game INTEGER, ply INTEGER, PRIMARY KEY (player, game, ply)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS puzzles_by_game ON puzzles (game);
-- The latest attempt at each. `wait` is how many others come before a failed one returns.
CREATE TABLE IF NOT EXISTS attempts (
    game INTEGER, ply INTEGER, solved INTEGER NOT NULL, wait INTEGER NOT NULL,
    PRIMARY KEY (game, ply)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS failed ON attempts (wait) WHERE NOT solved;
"""
