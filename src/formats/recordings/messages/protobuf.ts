// Decodes protobuf messages. Their fields may come in any order, or again, so all are found before any is spelt.
import { quoted } from "../../../core/words.js";
import type { Phrase, TextWriter } from "../text-writer.js";
import { type Cursor, Malformed, MOST_DEPTH, type Spell } from "./cursor.js";
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  keyOf,
  nameAtTop,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
} from "./json-text.js";
import { enumOf, type Scalar, scalarOf } from "./protobuf-scalars.js";
import type { ProtobufField, ProtobufMessage, ProtobufSchema } from "./protobuf-schema.js";
import { eachField, moveTo, SIZED, type Span } from "./protobuf-wire.js";

/** Spells a field from all the places that it has in a message. */
type SpellSpans = (cursor: Cursor, text: TextWriter, spans: readonly Span[], depth: number) => void;

interface Member {
  index: number;
  key: Phrase;
  wires: readonly number[];
  /** The others in its oneof. */
  rivals: number[];
  spell: SpellSpans;
}

interface Layout {
  members: Member[];
  byNumber: Map<number, Member>;
}

const STAMPS = [".google.protobuf.Timestamp", ".google.protobuf.Duration"];
const STAMP_NAMES = ["sec", "nanosec"];
const NONE: readonly Span[] = [];

/** It spells the fields of a message, each after a comma. */
export function protobufDecoder(schema: ProtobufSchema, type: string, isWanted: (name: string) => boolean): Spell {
  const layouts = new Layouts(schema);
  const root = schema.resolve(type, "");
  const layout = layouts.of(root, 0);
  const names = layouts.namesOf(root);
  const wanted = layout.members.flatMap((member) => {
    const name = nameAtTop(names[member.index], names);
    return isWanted(name) ? [{ ...member, key: keyOf(name, false) }] : [];
  });
  return (cursor, text) => {
    const found = findFields(cursor, layout, [{ wire: SIZED, start: cursor.at, end: cursor.end }]);
    spellMembers(cursor, text, wanted, found, 0);
  };
}

type Found = (Span[] | undefined)[];

/** A message that is in several pieces is what they make together. Fields that the schema lacks are passed over. */
function findFields(cursor: Cursor, { byNumber }: Layout, pieces: readonly Span[]): Found {
  const found: Found = [];
  for (const piece of pieces)
    eachField(moveTo(cursor, piece), (number, span) => {
      const member = byNumber.get(number);
      if (!member) return;
      if (!member.wires.includes(span.wire))
        throw new Malformed(`its field ${number} has another type than its schema says`);
      for (const rival of member.rivals) found[rival] = undefined;
      (found[member.index] ??= []).push(span);
    });
  return found;
}

function spellMembers(cursor: Cursor, text: TextWriter, members: readonly Member[], found: Found, depth: number): void {
  if (depth > MOST_DEPTH) throw new Malformed(`it nests more than ${MOST_DEPTH} deep`);
  cursor.checkRoom(text);
  for (const { index, key, spell } of members) {
    text.phrase(key);
    spell(cursor, text, found[index] ?? NONE, depth + 1);
  }
}

class Layouts {
  private readonly known = new Map<string, Layout>();

  constructor(private readonly schema: ProtobufSchema) {}

  namesOf(type: string): string[] {
    return this.messageOf(type).fields.map(({ name }, index) =>
      STAMPS.includes(type) && index < 2 ? STAMP_NAMES[index] : name,
    );
  }

  /** A type may contain itself, so it is known before it is filled. */
  of(type: string, depth: number): Layout {
    let layout = this.known.get(type);
    if (layout) return layout;
    if (depth > MOST_DEPTH) throw new Malformed(`its schema nests more than ${MOST_DEPTH} deep`);
    this.known.set(type, (layout = { members: [], byNumber: new Map() }));
    const { fields } = this.messageOf(type);
    for (const [index, name] of this.namesOf(type).entries()) {
      const { number, oneof } = fields[index];
      const rivals =
        oneof === undefined ? [] : fields.flatMap((other, at) => (other.oneof === oneof && at !== index ? [at] : []));
      const member = { index, key: keyOf(name, index === 0), rivals, ...this.ofField(fields[index], type, depth) };
      layout.members.push(member);
      layout.byNumber.set(number, member);
    }
    return layout;
  }

  private ofField(field: ProtobufField, owner: string, depth: number): Pick<Member, "spell" | "wires"> {
    const type = this.schema.resolve(field.typeName, owner);
    const values = this.schema.enums.get(type);
    if (values || field.type !== "message") {
      const scalar = values ? enumOf(field, values) : scalarOf(field);
      if (field.isRepeated) return { wires: [scalar.wire, SIZED], spell: listOfScalars(scalar) };
      return { wires: [scalar.wire], spell: lastOf(scalar.spell, field.oneof === undefined ? scalar.absent : "null") };
    }
    const layout = this.of(type, depth + 1);
    const { fields, isMapEntry } = this.messageOf(type);
    const isMap = isMapEntry && fields.length === 2 && fields[0].type !== "message";
    return {
      wires: [SIZED],
      spell: isMap ? mapOf(layout) : field.isRepeated ? listOf(objectOf(layout)) : objectOf(layout),
    };
  }

  private messageOf(type: string): ProtobufMessage {
    const message = this.schema.messages.get(type);
    if (!message) throw new Malformed(`its schema does not define ${quoted(type)}`);
    return message;
  }
}

function lastOf(spell: Spell, absent: string): SpellSpans {
  const preset = Buffer.from(absent);
  return (cursor, text, spans) => {
    if (spans.length === 0) text.bytes(preset);
    else spell(moveTo(cursor, spans[spans.length - 1]), text);
  };
}

function objectOf(layout: Layout): SpellSpans {
  return (cursor, text, spans, depth) => {
    if (spans.length === 0) text.text("null");
    else {
      text.byte(OPEN_OBJECT);
      spellMembers(cursor, text, layout.members, findFields(cursor, layout, spans), depth);
      text.byte(CLOSE_OBJECT);
    }
  };
}

function listOf(spell: SpellSpans): SpellSpans {
  return (cursor, text, spans, depth) => {
    text.byte(OPEN_LIST);
    for (const [index, span] of spans.entries()) {
      if (index > 0) text.byte(COMMA);
      spell(cursor, text, [span], depth);
    }
    text.byte(CLOSE_LIST);
  };
}

/** A span holds one text, or any count of numbers that are packed. */
function listOfScalars({ spell, wire }: Scalar): SpellSpans {
  return (cursor, text, spans) => {
    text.byte(OPEN_LIST);
    const start = text.length;
    for (const span of spans) {
      moveTo(cursor, span);
      for (let isDue = wire === SIZED || cursor.left > 0; isDue; isDue = wire !== SIZED && cursor.left > 0) {
        if (text.length > start) text.byte(COMMA);
        spell(cursor, text);
        cursor.checkRoom(text);
      }
    }
    text.byte(CLOSE_LIST);
  };
}

/** Of the entries with one key, the last counts. */
function mapOf(layout: Layout): SpellSpans {
  return (cursor, text, spans, depth) => {
    const [key, value] = layout.members;
    const entries = new Map<string, readonly Span[]>();
    for (const span of spans) {
      const found = findFields(cursor, layout, [span]);
      const start = text.length;
      key.spell(cursor, text, found[0] ?? NONE, depth);
      entries.set(text.takeFrom(start).toString("latin1"), found[1] ?? NONE);
    }
    text.byte(OPEN_OBJECT);
    for (const [index, [name, places]] of [...entries].entries()) {
      if (index > 0) text.byte(COMMA);
      text.bytes(Buffer.from(name.charCodeAt(0) === QUOTE ? name : `"${name}"`, "latin1"));
      text.byte(COLON);
      value.spell(cursor, text, places, depth);
    }
    text.byte(CLOSE_OBJECT);
  };
}
