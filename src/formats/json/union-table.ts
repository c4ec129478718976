// A union of keys as the kernel sees it, with the schemas that one file has for it.
import type { Arena } from "../../core/rows/arena.js";
import type { Field } from "../../core/rows/fields.js";
import type { KeyUnion } from "../../core/rows/key-union.js";
import type { Block } from "../../core/rows/memory.js";
import type { Schema } from "../../core/rows/schema.js";
import { type UnionMember, unionSkeleton } from "../../core/rows/skeleton.js";
import * as layout from "../../core/rows/union-layout.js";

export class UnionTable {
  private readonly block: Block;
  private keys: Block | undefined;
  private size = 0;
  private readonly variants = new Set<number>();

  constructor(
    private readonly arena: Arena,
    private readonly union: KeyUnion,
    private readonly addSchema: (skeleton: string) => Schema,
  ) {
    this.block = arena.allocateZeroed(layout.UNION_MEMBERS + layout.MOST_MEMBERS * layout.MEMBER_BYTES);
  }

  get address(): number {
    return this.block.start;
  }

  /** Makes ready for records like this one, if the union can take it. While each brings new keys, that would be in vain. */
  learn(fields: readonly Field[]): void {
    const { address, union, variants } = this;
    const { size } = union;
    const bits = union.add(fields);
    if (bits === undefined || union.size > size) return;
    if (this.size !== size) this.layOut();
    if (variants.has(bits) || variants.size === layout.MOST_VARIANTS) return;
    const schema = this.addSchema(unionSkeleton(union.members, bits));
    this.arena.words.set([bits, schema.block.start], (address + layout.UNION_VARIANTS + variants.size * 8) / 4);
    this.set(address + layout.UNION_VARIANT_COUNT, variants.add(bits).size);
  }

  forgetSchemas(): void {
    this.variants.clear();
    this.set(this.address + layout.UNION_VARIANT_COUNT, 0);
  }

  dispose(): void {
    this.arena.free(this.block);
    if (this.keys) this.arena.free(this.keys);
  }

  private layOut(): void {
    const { address, arena, union } = this;
    const all = withParents(union.members);
    const addressOf = (place: number) =>
      place < 0 ? address : address + layout.UNION_MEMBERS + place * layout.MEMBER_BYTES;
    const valueCount = all.filter(({ member }) => !member.members).length;
    this.forgetSchemas();
    if (this.keys) arena.free(this.keys);
    this.keys = arena.store(Buffer.from(all.map(({ member }) => member.key).join("")));
    arena.bytes.fill(0, address + layout.UNION_BUCKETS, address + layout.UNION_MEMBERS);
    this.set(address + layout.UNION_VALUE_COUNT, valueCount);
    this.set(address + layout.UNION_MEMBER_COUNT, (this.size = union.size));
    let [key, values, objects] = [this.keys.start, 0, valueCount];
    all.forEach(({ member, parent }, place) => {
      const at = addressOf(place);
      const length = Buffer.byteLength(member.key);
      this.set(at + layout.MEMBER_KEY, key);
      this.set(at + layout.MEMBER_KEY_LENGTH, length);
      this.set(at + layout.MEMBER_PARENT, addressOf(parent));
      this.set(at + layout.MEMBER_NUMBER, member.members ? objects++ : values++);
      this.set(at + layout.MEMBER_BIT, member.bit);
      arena.kernel.addMember(address, at);
      key += length;
    });
  }

  private set(address: number, value: number): void {
    this.arena.words[address / 4] = value;
  }
}

interface Listed {
  member: UnionMember;
  /** Its place in the list, or -1. */
  parent: number;
}

/** In the order of the skeleton. */
function withParents(members: readonly UnionMember[], parent = -1, list: Listed[] = []): Listed[] {
  for (const member of members) withParents(member.members ?? [], list.push({ member, parent }) - 1, list);
  return list;
}
