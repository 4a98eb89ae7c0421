// Where the wooden pieces are. Only this page knows which is which; the switches never do.

import { piecesOf, SQUARES, USUAL_PLACEMENT } from "../board.js";
import { sendPieces } from "./pins.js";

const BOX = "KQQRRBBNNPPPPPPPPkqqrrbbnnpppppppp"; // with a spare queen each
const USUAL = piecesOf(USUAL_PLACEMENT);
const IN_THE_AIR_MS = 150;
const SWEPT_MS = 400;
const PASSING_MS = 25;

const bitOf = (square, whiteEnd) => 1n << BigInt(whiteEnd === "a" ? square : 63 - square);

/** The switches that these pieces close. */
const switchesUnder = (pieces, whiteEnd) =>
  pieces.reduce((bits, piece, square) => (piece ? bits | bitOf(square, whiteEnd) : bits), 0n);

const isWhite = (piece) => piece < "a";

export class PieceSet {
  squares = Array(64).fill(null); // numbered from White's side
  hand = null; // {piece, from, on}: `on` is the square that it is sliding over
  following = true;
  onChange = () => {};
  #whiteEnd = "a";
  #settingUp = false;

  /** The pieces that are beside the board. */
  get aside() {
    const inUse = [...this.squares, this.hand?.piece];
    return inUse.reduce((left, piece) => (piece ? left.replace(piece, "") : left), BOX);
  }

  /** Guesses which pieces stand on these closed switches, from the game as it is read. */
  arrange(hex, status) {
    const closed = BigInt(`0x${hex}`);
    if (status.screen === "ready") this.#settingUp = false;
    const atStart = piecesOf(status.start_fen);
    const startEnd = [status.white_end, "a", "b"].find(
      (end) => closed === switchesUnder(atStart, end),
    );
    const fresh = !status.game || (startEnd && (this.#settingUp || !status.playing));
    const lastWhiteEnd = status.seats.a === status.game?.white ? "a" : "b";
    this.#whiteEnd = fresh ? (startEnd ?? status.white_end) : lastWhiteEnd;
    let expected = fresh ? atStart : piecesOf(status.fen);
    if (!startEnd && !status.playing && closed === switchesUnder(USUAL, "a")) expected = USUAL;
    const occupied = SQUARES.map((square) => Boolean(closed & bitOf(square, this.#whiteEnd)));
    const unplaced = expected.filter((piece, square) => piece && !occupied[square]);
    const guess = (square) => expected[square] ?? unplaced.pop() ?? atStart[square] ?? "P";
    this.squares = SQUARES.map((square) => (occupied[square] ? guess(square) : null));
    this.hand = null;
    this.onChange();
  }

  /** The switches cannot tell one start from another on the same squares, so the pieces change. */
  adoptStart(status) {
    const atStart = piecesOf(status.start_fen);
    if (this.hand || switchesUnder(this.squares, "a") !== switchesUnder(atStart, "a")) return;
    this.squares = atStart;
    this.onChange();
  }

  /** Sweeps the board and sets it up anew. `arrange` then tells which end White is at. */
  setUp(status) {
    this.squares.fill(null);
    this.hand = null;
    this.#moved(SWEPT_MS);
    sendPieces(switchesUnder(piecesOf(status.start_fen), status.white_end));
    this.#settingUp = this.following = true;
  }

  lift(square, sliding) {
    this.hand = { piece: this.squares[square], from: square, on: sliding ? square : null };
    this.squares[square] = null;
    this.#moved(sliding ? 0 : IN_THE_AIR_MS);
  }

  takeFromBeside(piece) {
    this.hand = { piece, from: null, on: null };
    this.#moved(0);
  }

  slideOver(square) {
    if (this.hand.on === square) return;
    this.hand.on = square;
    this.#moved(PASSING_MS);
  }

  /** Whether the square holds another of the side whose piece has been lifted. */
  holdsOwn(square) {
    const other = this.squares[square];
    return Boolean(other) && this.hand.from !== null && isWhite(other) === isWhite(this.hand.piece);
  }

  /** A piece that is already there is taken off first. */
  drop(square) {
    if (this.squares[square]) {
      this.squares[square] = this.hand.on = null;
      this.#moved(IN_THE_AIR_MS);
    }
    this.squares[square] = this.hand.piece;
    this.setAside();
  }

  setAside() {
    this.hand = null;
    this.#moved();
  }

  putBack() {
    if (this.hand.from === null) this.setAside();
    else this.drop(this.hand.from);
  }

  #moved(lastsMs) {
    this.#settingUp = this.following = false;
    const pressing = this.squares.map((piece, square) => piece || this.hand?.on === square);
    sendPieces(switchesUnder(pressing, this.#whiteEnd), lastsMs);
    this.onChange();
  }
}
