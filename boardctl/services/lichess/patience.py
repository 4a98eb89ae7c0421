"""How long each thing is waited for, in seconds."""

ANSWER = 10.0
ANSWER_IN_GAME = 5.0  # a clock is running, and an offer goes stale
ANSWER_TO_PUSH = 20.0
PAUSE = 60.0  # what Lichess asks for after a 429
SILENCE = 16.0  # a stream has a blank line every 7
NEWS = 3.0  # for a stream to show what a call has brought about
KEEP_WARM = 25.0  # between calls in a game, so that a move finds a connection open
FIRST_RETRY = 0.5
LONGEST_RETRY = 60.0
LONGEST_RETRY_IN_GAME = 4.0
RETRY_REFUSED = 300.0
STEADY = 60.0  # a connection that lasted this long is opened again at once
PASSING_TROUBLE = 20.0
SIGN_IN = 900.0
