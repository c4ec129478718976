// Inflates zstd with libzstd, which checks each frame's checksum. Node 20 has no zstd of its own.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { FileError } from "../core/errors.js";
import { copyOf, giveBack } from "./buffers.js";
import { nextTurn } from "./notifier.js";

/** How a frame begins, and the sixteen kinds of frame that are skipped. */
export const ZSTD_MAGICS = ["\x28\xb5\x2f\xfd", ...Array.from("PQRSTUVWXYZ[\\]^_", (first) => `${first}*M\x18`)];

interface Library {
  memory: { buffer: ArrayBuffer };
  malloc(bytes: number): number;
  ZSTD_createDCtx(): number;
  ZSTD_decompressStream(context: number, output: number, input: number): number;
}

// Node's own types leave WebAssembly out.
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Library };
};

const STEP_BYTES = 1 << 18;
/** Of libzstd's description of a buffer: its address, its size and how far it has been used. */
const CURSOR_BYTES = 12;
const WINDOW_TOO_LARGE = 16;
const NEEDS_DICTIONARY = 32;
const CAUSES = new Map([
  [10, "it has bytes that are not zstd"],
  [WINDOW_TOO_LARGE, "it needs a window of more than 128 MiB"],
  [22, "a checksum fails"],
  [NEEDS_DICTIONARY, "it needs a dictionary"],
]);

class ZstdError extends Error {
  constructor(readonly code: number) {
    super(CAUSES.get(code) ?? "a block cannot be decoded");
  }
}

let compiled: object | undefined;

/** Only the package's WebAssembly is used, since its wrapper drops libzstd's errors, and loops for ever on some. */
function instantiate(): Library {
  if (!compiled) {
    const source = readFileSync(createRequire(import.meta.url).resolve("zstddec/stream"), "latin1");
    const [, base64] = /"(AGFzbQ[^"]+)"/.exec(source) as RegExpExecArray;
    compiled = new WebAssembly.Module(Buffer.from(base64, "base64"));
  }
  const imports = { env: { emscripten_notify_memory_growth: () => undefined } };
  return new WebAssembly.Instance(compiled, imports).exports;
}

/** It has a memory of its own, which goes when it does. */
class Decoder {
  isBetweenFrames = true;
  private readonly library = instantiate();
  private readonly context = this.library.ZSTD_createDCtx();
  private readonly input = this.library.malloc(CURSOR_BYTES + STEP_BYTES);
  private readonly output = this.library.malloc(CURSOR_BYTES + STEP_BYTES);

  /** Each piece, which may be empty, lasts only until the next is asked for. Zeros may follow a frame, as in gzip. */
  *inflate(bytes: Uint8Array): Generator<Uint8Array> {
    for (let start = 0; start < bytes.length; start += STEP_BYTES) {
      const step = bytes.subarray(start, start + STEP_BYTES);
      new Uint8Array(this.library.memory.buffer).set(step, this.input + CURSOR_BYTES);
      for (let used = 0, made = 0; ;) {
        while (this.isBetweenFrames && step[used] === 0) used++;
        if (used === step.length && (this.isBetweenFrames || made < STEP_BYTES)) break;
        [used, made] = this.advance(step.length, used);
        yield new Uint8Array(this.library.memory.buffer, this.output + CURSOR_BYTES, made);
      }
    }
  }

  private advance(size: number, used: number): [used: number, made: number] {
    const { library, input, output } = this;
    const cursor = (address: number) => new Uint32Array(library.memory.buffer, address, 3);
    cursor(input).set([input + CURSOR_BYTES, size, used]);
    cursor(output).set([output + CURSOR_BYTES, STEP_BYTES, 0]);
    const result = library.ZSTD_decompressStream(this.context, output, input);
    if (result < 0) throw new ZstdError(-result);
    this.isBetweenFrames = result === 0;
    return [cursor(input)[2], cursor(output)[2]];
  }
}

let spare: Decoder | undefined;

/** Bytes that must inflate to just `size`, which the caller has checked. `fail` makes the error from a cause. */
export function inflateZstdBlock(bytes: Uint8Array, size: number, fail: (cause: string) => Error): Buffer {
  const decoder = spare ?? new Decoder();
  spare = undefined;
  const whole = Buffer.allocUnsafe(size);
  let filled = 0;
  try {
    for (const piece of decoder.inflate(bytes)) {
      if (filled + piece.length > size) throw fail("zstd data inflates to more than its stated size");
      whole.set(piece, filled);
      filled += piece.length;
    }
  } catch (error) {
    throw error instanceof ZstdError ? fail(`zstd data cannot be inflated (${error.message})`) : error;
  }
  if (!decoder.isBetweenFrames || filled < size) throw fail("zstd data is cut short");
  spare = decoder;
  return whole;
}

/** Every frame of a file or a pipe. */
export async function* inflateZstd(start: Buffer, rest: AsyncIterator<Buffer>, label: string): AsyncGenerator<Buffer> {
  const decoder = new Decoder();
  try {
    for (let next: IteratorResult<Buffer, unknown> = { value: start }; !next.done; next = await rest.next()) {
      for (const piece of decoder.inflate(next.value)) {
        if (piece.length === 0) continue;
        yield copyOf(piece);
        // A few bytes can inflate to very many, and signals must be heard meanwhile.
        await nextTurn();
      }
      giveBack(next.value);
    }
  } catch (error) {
    throw error instanceof ZstdError ? refusal(label, error) : error;
  }
  if (!decoder.isBetweenFrames) throw new FileError(`${label}: the zstd data is cut short`, TO_SAVE);
}

const TO_SAVE =
  "To use what can be saved of it, unpack it to a file, check its rows, above all the last, and give that instead: zstd -d < FILE > UNPACKED";

function refusal(label: string, { code, message }: ZstdError): FileError {
  if (code === WINDOW_TOO_LARGE)
    return new FileError(
      `${label}: the zstd data is refused, since ${message}`,
      "If it is to be trusted, unpack it to a file, and give that instead: zstd -d --long=31 < FILE > UNPACKED",
    );
  if (code === NEEDS_DICTIONARY)
    return new FileError(
      `${label}: the zstd data is refused, since ${message}`,
      "Unpack it to a file, and give that instead: zstd -d -D DICTIONARY < FILE > UNPACKED",
    );
  return new FileError(`${label}: the zstd data is damaged (${message})`, TO_SAVE);
}
