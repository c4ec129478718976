// JSON records with many optional keys have a new list of keys in nearly every line, and a schema for each would cost twenty
// times the scan. Such records share a union schema, which has the keys of them all. A row leaves empty the cells of the keys
// that its record lacks, and has the record's own skeleton as its first cell, so nothing is lost.
//
// Whatever looks for a field by its name must not find one that the record lacks. So the union has a variant for each choice
// among its named members, in which the others are no fields.
import type { Field } from "./fields.js";
import type { UnionMember } from "./skeleton.js";
import { UnionDemand } from "./union-demand.js";
import { MOST_MEMBERS, MOST_NAMED_MEMBERS } from "./union-layout.js";

/** A name in an option could mean such a key, or else other fields. */
const AMBIGUOUS = /[,[]/;

/** Every name by which a field may be looked for is somewhere in these. */
export interface Names {
  strict: readonly string[];
  /** To these a value that is missing is the same as an empty one. */
  lenient: readonly string[];
}

/** The keys of one input, across its files. */
export class KeyUnion {
  readonly members: UnionMember[] = [];
  size = 0;
  readonly demand: UnionDemand;
  private namedCount = 0;
  /** In lower case, as that is how a name finds a field where none has its case. */
  private readonly paths = new Set<string>();
  /** Most runs never add a key, and should not pay for these at their start. */
  private words: { strict: Set<string>; all: Set<string> } | undefined;

  constructor(
    private readonly names: Names,
    rowsForTurn?: number,
  ) {
    this.demand = new UnionDemand(this, rowsForTurn);
  }

  /** Adds a record's keys, and returns the bits of its named members. Nothing if one of them cannot be added. */
  add(fields: readonly Field[], members = this.members, prefix = "", mayBeNamed = true): number | undefined {
    let bits = 0;
    for (const field of fields) {
      const path = prefix + folded(field.name);
      const member = members.find(({ key }) => key === field.key) ?? this.addTo(members, field, path, mayBeNamed);
      const isObject = field.children !== undefined;
      if (!member || isObject !== (member.members !== undefined)) return undefined;
      const inner = this.add(field.children ?? [], member.members ?? [], `${path}.`, member.bit !== 0);
      if (inner === undefined) return undefined;
      bits |= member.bit | inner;
    }
    return bits;
  }

  private addTo(members: UnionMember[], field: Field, path: string, mayBeNamed: boolean): UnionMember | undefined {
    const isNamed = mayBeNamed && this.isNamed(field);
    const isFull = this.size === MOST_MEMBERS || (isNamed && this.namedCount === MOST_NAMED_MEMBERS);
    if (isFull || this.paths.has(path) || AMBIGUOUS.test(field.name)) return undefined;
    this.paths.add(path);
    this.size++;
    const member = { key: String(field.key), bit: isNamed ? 1 << this.namedCount++ : 0, members: field.children && [] };
    members.push(member);
    return member;
  }

  /** A name with dots counts by its first part, since an option can give an object that name. */
  private isNamed({ children, name }: Field): boolean {
    const { lenient, strict } = this.names;
    this.words ??= { strict: new Set(strict.flatMap(wordsOf)), all: new Set([...strict, ...lenient].flatMap(wordsOf)) };
    const known = children ? this.words.all : this.words.strict;
    return wordsOf(name.split(".")[0]).every((word) => known.has(word));
  }
}

function wordsOf(text: string): string[] {
  return folded(text).match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Of all letters, only sigma has a lower case that depends on what follows. */
function folded(text: string): string {
  return text.toLowerCase().replaceAll("ς", "σ");
}
