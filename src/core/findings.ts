// What a step has come across that bears on its warnings: the topics that it has warned of, and the fields that it has
// seen. Nothing is ever taken out, so rows that add nothing here can be left to another thread.

export type SavedFindings = [subject: string, facts: string[]][];

export class Findings {
  private readonly bySubject = new Map<string, Set<string>>();

  get size(): number {
    let size = 0;
    for (const facts of this.bySubject.values()) size += facts.size;
    return size;
  }

  /** For the caller to add to. */
  about(subject: string): Set<string> {
    let facts = this.bySubject.get(subject);
    if (!facts) this.bySubject.set(subject, (facts = new Set()));
    return facts;
  }

  save(): SavedFindings {
    return Array.from(this.bySubject, ([subject, facts]) => [subject, [...facts]]);
  }

  load(saved: SavedFindings): void {
    for (const [subject, facts] of saved) for (const fact of facts) this.about(subject).add(fact);
  }
}
