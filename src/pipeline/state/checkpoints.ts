import { recognise, type Resumption } from "../../inputs/fingerprint.js";
import type { Profile } from "../../inputs/probe.js";
import { hasLostReader, type Outputs } from "../../io/outputs.js";
import type { Engine } from "../engine.js";
import type { Session } from "../session.js";
import { loadOperator, type SavedStep, saveStep, type Snapshot } from "./snapshot.js";
import type { StateFile } from "./state-file.js";

const INTERVAL_MILLISECONDS = Number(process.env.STREAMOP_CHECKPOINT_MS ?? 2000);
/** However much state there is, saving it takes at most one part in this many of the run's time. */
const TIME_SHARE = 10;

type Resumptions = (Resumption | undefined)[][];

/** Finds where each file goes on, or nothing if a signal comes first. To be called before any input is read. */
export async function findResumptions(session: Session, snapshot: Snapshot): Promise<Resumptions | undefined> {
  // A gzip file must be inflated up to its position, which can take minutes.
  const search = { isOver: false };
  const found = recogniseAll(session, snapshot);
  const end = () => {
    search.isOver = true;
    session.notifier.notify();
  };
  found.then(end, end);
  while (!search.isOver && !session.interruption) await session.notifier.wait();
  return search.isOver ? found : undefined;
}

async function recogniseAll({ inputs }: Session, snapshot: Snapshot): Promise<Resumptions> {
  const all = [];
  for (const input of inputs) {
    const { profile, reader } = snapshot.inputs[input.index];
    const resumptions = await recognise(input.locations, reader.bookmarks);
    input.profile = profile;
    input.positions = resumptions.map((resumption) => resumption?.bookmark.position ?? 0);
    all.push(resumptions);
  }
  return all;
}

export function resume({ diagnostics }: Session, engine: Engine, step: SavedStep, resumptions: Resumptions): void {
  const { snapshot } = step;
  engine.writer.load(snapshot.writer);
  loadOperator(engine, step);
  engine.readers.forEach((reader, index) => {
    const saved = snapshot.inputs[index];
    reader.ingester.accounts.load(saved.counts);
    reader.ingester.timing.load(saved);
    for (const file of reader.load(saved.reader, resumptions[index])) {
      const { isControl, name } = reader.input.plan;
      const lead = isControl ? `--control ${name}` : name;
      diagnostics.warn(
        `${file} was replaced since the last run, so the end of the old file may be unread`,
        `This run goes on without it. After the next rotation, give the rotated file first: ${lead}=OLD ${lead}=${file}`,
      );
    }
  });
}

/** Saves the run now and then, between two steps. */
export class Checkpoints {
  private due = performance.now() + INTERVAL_MILLISECONDS;
  private hasChanged = false;

  constructor(
    private readonly file: StateFile,
    private readonly engine: Engine,
    private readonly outputs: Outputs,
  ) {}

  noteChange(): void {
    this.hasChanged = true;
  }

  /** Milliseconds until the next is due. */
  remaining(): number {
    return this.hasChanged ? this.due - performance.now() : Infinity;
  }

  async saveIfDue(): Promise<void> {
    if (this.remaining() <= 0) await this.save();
  }

  async save(): Promise<void> {
    const { engine, outputs } = this;
    // A batch of results is in no snapshot, so it must be in the outputs.
    engine.writer.write();
    engine.operator.tidy();
    await outputs.flush();
    // Rows that nobody read must be written again by the next run.
    if (outputs.all.some(hasLostReader)) return;
    const start = performance.now();
    const inputs = engine.readers.map((reader, index) => ({
      initialProfile: engine.initialProfiles[index],
      profile: reader.input.profile as Profile,
      reader: reader.save(),
      counts: reader.ingester.accounts.save(),
      ...reader.ingester.timing.save(),
    }));
    const held = engine.readers.map(({ input }) => input.held());
    this.file.save({ held, steps: [saveStep(engine, { inputs, writer: engine.writer.save() })] }, outputs.all);
    this.hasChanged = false;
    this.due = performance.now() + Math.max(INTERVAL_MILLISECONDS, (performance.now() - start) * TIME_SHARE);
  }
}
