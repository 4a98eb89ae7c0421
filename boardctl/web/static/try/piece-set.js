// Where the wooden pieces are. Only this page knows which is which; the switches never do.

import { piecesOf, SQUARES } from "../board.js";
import { sendPieces } from "./pins.js";

const BOX = "KQQRRBBNNPPPPPPPPkqqrrbbnnpppppppp"; // with a spare queen each
const START = 0xffff00000000ffffn;
const IN_THE_AIR_MS = 150;
const SWEPT_MS = 400;
const PASSING_MS = 25;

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
    const fresh = !status.game || (closed === START && (this.#settingUp || !status.playing));
    const { white } = status.game ?? {};
    this.#whiteEnd = fresh ? status.white_end : status.seats.a === white ? "a" : "b";
    const expected = piecesOf(fresh ? status.start_fen : status.fen);
    const occupied = SQUARES.map((square) => Boolean(closed & this.#bit(square)));
    const unplaced = expected.filter((piece, square) => piece && !occupied[square]);
    const atStart = piecesOf(status.start_fen);
    const guess = (square) => expected[square] ?? unplaced.pop() ?? atStart[square] ?? "P";
    this.squares = SQUARES.map((square) => (occupied[square] ? guess(square) : null));
    this.hand = null;
    this.onChange();
  }

  /** Sweeps the board and sets it up anew. `arrange` then tells which end White is at. */
  setUp() {
    this.squares.fill(null);
    this.hand = null;
    this.#moved(SWEPT_MS);
    sendPieces(START);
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

  #bit(square) {
    return 1n << BigInt(this.#whiteEnd === "a" ? square : 63 - square);
  }

  #moved(lastsMs) {
    this.#settingUp = this.following = false;
    const closed = SQUARES.filter((square) => this.squares[square] || this.hand?.on === square);
    sendPieces(
      closed.reduce((bits, square) => bits | this.#bit(square), 0n),
      lastsMs,
    );
    this.onChange();
  }
}
