import type { Bell } from "./bell.js";
import type { Piece } from "./pieces.js";

/** What a queued piece costs beyond its bytes. */
const PIECE_BYTES = 200;

/** The pieces of one input that have arrived, for a loop that asks without waiting. */
export class Supply {
  readonly queue: Piece[] = [];
  bytes = 0;
  /** No more will be queued. */
  isExhausted = false;
  error: Error | undefined;
  /** All its bytes are to be saved for a later run. Whoever takes a piece may overwrite it, and so gets a copy. */
  isKept = false;
  private isPulling = false;

  constructor(
    private readonly pieces: AsyncIterator<Piece>,
    private readonly bell: Bell,
  ) {}

  /** Asks for one more piece. The bell rings when it has come. */
  pull(): void {
    if (this.isPulling || this.isExhausted) return;
    this.isPulling = true;
    this.pieces.next().then(
      (next) => {
        if (next.done) this.isExhausted = true;
        else this.add(next.value);
        this.isPulling = false;
        this.bell.ring();
      },
      (error: unknown) => {
        this.error = error as Error;
        this.isExhausted = true;
        this.bell.ring();
      },
    );
  }

  add(piece: Piece): void {
    this.queue.push(piece);
    this.bytes += costOf(piece);
  }

  take(): Piece | undefined {
    const piece = this.queue.shift();
    if (piece) this.bytes -= costOf(piece);
    return this.isKept && piece?.kind === "bytes" ? { ...piece, bytes: Buffer.from(piece.bytes) } : piece;
  }
}

function costOf(piece: Piece): number {
  return PIECE_BYTES + (piece.kind === "bytes" ? piece.bytes.length : 0);
}
