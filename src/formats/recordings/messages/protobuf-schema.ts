// Reads the types in a FileDescriptorSet. The numbers here are those of the fields in descriptor.proto.
import { remembered } from "../../../core/remembered.js";
import { Cursor, Malformed, MOST_DEPTH } from "./cursor.js";
import { eachField, readVarint, varint } from "./protobuf-wire.js";

export interface ProtobufField {
  name: string;
  number: number;
  type: string;
  /** Of a message or an enum, in full. */
  typeName: string;
  isRepeated: boolean;
  /** Which of its message's oneofs it is in. An optional field of proto3 has one to itself. */
  oneof: number | undefined;
  /** As proto2 declares it. */
  preset: string | undefined;
}

export interface ProtobufMessage {
  fields: ProtobufField[];
  isMapEntry: boolean;
}

const TYPES =
  "unknown double float int64 uint64 int32 fixed64 fixed32 bool string group message bytes uint32 enum sfixed32 sfixed64 sint32 sint64".split(
    " ",
  );
const REPEATED = 3;

export class ProtobufSchema {
  /** By full name, with a leading dot. */
  readonly messages = new Map<string, ProtobufMessage>();
  readonly enums = new Map<string, [name: string, number: number][]>();

  constructor(descriptors: Buffer) {
    for (const file of new Descriptor(descriptors).children(1)) {
      const scope = file.text(2);
      this.define(scope ? `.${scope}` : "", file.children(4), file.children(5), 0);
    }
  }

  /** The full name of a type, which some writers give only as it is seen from where it is used. */
  resolve(name: string, scope: string): string {
    if (name.startsWith(".")) return name;
    const scopes = scope.split(".").map((_, index, parts) => parts.slice(0, parts.length - index).join("."));
    return (
      scopes.map((one) => `${one}.${name}`).find((full) => this.messages.has(full) || this.enums.has(full)) ?? name
    );
  }

  private define(scope: string, messages: Descriptor[], enums: Descriptor[], depth: number): void {
    if (depth > MOST_DEPTH) throw new Malformed(`its schema nests more than ${MOST_DEPTH} deep`);
    for (const one of enums)
      this.enums.set(
        `${scope}.${one.text(1) ?? ""}`,
        one.children(2).map((value) => [value.text(1) ?? "", value.number(2) ?? 0]),
      );
    for (const message of messages) {
      const name = `${scope}.${message.text(1) ?? ""}`;
      const isMapEntry = message.children(7).some((options) => options.number(7) === 1);
      this.messages.set(name, { fields: message.children(2).map(fieldOf), isMapEntry });
      this.define(name, message.children(3), message.children(4), depth + 1);
    }
  }
}

function fieldOf(field: Descriptor): ProtobufField {
  return {
    name: field.text(1) ?? "",
    number: field.number(3) ?? 0,
    isRepeated: field.number(4) === REPEATED,
    type: TYPES.at(field.number(5) ?? 0) ?? "unknown",
    typeName: field.text(6) ?? "",
    preset: field.text(7),
    oneof: field.number(9),
  };
}

class Descriptor {
  private readonly values = new Map<number, Buffer[]>();

  constructor(bytes: Buffer) {
    eachField(new Cursor(bytes), (number, { start, end }) => {
      remembered(this.values, number, () => []).push(bytes.subarray(start, end));
    });
  }

  children(number: number): Descriptor[] {
    return (this.values.get(number) ?? []).map((bytes) => new Descriptor(bytes));
  }

  text(number: number): string | undefined {
    return this.values.get(number)?.at(-1)?.toString();
  }

  number(number: number): number | undefined {
    const bytes = this.values.get(number)?.at(-1);
    if (!bytes) return undefined;
    readVarint(new Cursor(bytes));
    return varint.low | 0;
  }
}
