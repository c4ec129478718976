// Small writers of zip archives, workbooks and zstd frames.
import { crc32, deflateRawSync } from "node:zlib";

function numbers(bytes, ...values) {
  return Buffer.from(
    values.flatMap((value) =>
      Array.from({ length: bytes }, (_, place) => Number((BigInt(value) >> BigInt(place * 8)) & 0xffn)),
    ),
  );
}

const joined = (...pieces) => Buffer.concat(pieces.map((piece) => Buffer.from(piece)));

/** Each member is `[name, content, statements]`, and the last may make the archive say what is not true. */
export function zipOf(members, { isZip64 = false } = {}) {
  const [bodies, entries] = [[], []];
  let position = 0;
  for (const [given, content, stated = {}] of members) {
    const [name, bytes] = [Buffer.from(given), Buffer.from(content)];
    const { method = 8, flags = 0, crc = crc32(bytes), size = bytes.length } = stated;
    const packed = method === 8 ? deflateRawSync(bytes) : bytes;
    const extra = isZip64 ? joined(numbers(2, 1, 24), numbers(8, size, packed.length, position)) : Buffer.alloc(0);
    const short = (...values) => numbers(4, ...values.map((value) => (isZip64 ? 0xffffffff : value)));
    const common = joined(
      numbers(2, 45, flags, method, 0, 33),
      numbers(4, crc),
      short(packed.length, size),
      numbers(2, name.length, extra.length),
    );
    bodies.push(joined("PK\x03\x04", common, name, extra, packed));
    entries.push(joined("PK\x01\x02", numbers(2, 45), common, Buffer.alloc(10), short(position), name, extra));
    position += bodies.at(-1).length;
  }
  const [list, count] = [joined(...entries), entries.length];
  const end = isZip64
    ? joined(
        ...["PK\x06\x06", numbers(8, 44), numbers(2, 45, 45), numbers(8, 0, count, count, list.length, position)],
        ...["PK\x06\x07", numbers(4, 0), numbers(8, position + list.length), numbers(4, 1)],
        ...["PK\x05\x06", numbers(4, 0, -1, -1, -1)],
      )
    : joined("PK\x05\x06", numbers(2, 0, 0, count, count), numbers(4, list.length, position));
  return joined(...bodies, list, end, numbers(2, 0));
}

/** A text is an inline string, and `[attributes, content]` is a cell as it stands. */
function cellOf(cell, place) {
  if (cell === undefined) return "";
  if (Array.isArray(cell)) return `<c r="${place}" ${cell[0]}>${cell[1]}</c>`;
  return cellOf(
    typeof cell === "number" ? ["", `<v>${cell}</v>`] : ['t="inlineStr"', `<is><t>${cell}</t></is>`],
    place,
  );
}

export function sheetOf(...rows) {
  const written = rows.map((cells, row) => {
    const content = cells.map((cell, column) => cellOf(cell, `${"ABCDEFGHIJKL"[column]}${row + 1}`)).join("");
    return content && `<row r="${row + 1}">${content}</row>`;
  });
  return `<worksheet><sheetData>${written.join("")}</sheetData></worksheet>`;
}

/** Style N + 1 has the Nth of `formats`, which is a built-in one's number or a code. */
export function workbookOf(sheets, { strings = [], formats = [], properties = "", method } = {}) {
  const names = Object.keys(sheets);
  const link = (id, kind) => `<Relationship Id="${id}" Type="relationships/${kind}" Target="${id}.xml"/>`;
  const links = [
    ...names.map((_, at) => link(`s${at}`, "worksheet")),
    link("texts", "sharedStrings"),
    link("looks", "styles"),
  ];
  const listed = names.map((name, at) => `<sheet name="${name}" r:id="s${at}"/>`);
  const codes = formats.map((code, at) =>
    typeof code === "string" ? `<numFmt numFmtId="${164 + at}" formatCode='${code}'/>` : "",
  );
  const styles = formats.map((code, at) => `<xf numFmtId="${typeof code === "string" ? 164 + at : code}"/>`);
  const members = [
    ["xl/workbook.xml", `<workbook><workbookPr ${properties}/><sheets>${listed.join("")}</sheets></workbook>`],
    ["xl/_rels/workbook.xml.rels", `<Relationships>${links.join("")}</Relationships>`],
    ["xl/texts.xml", `<sst>${strings.map((string) => `<si>${string}</si>`).join("")}</sst>`],
    [
      "xl/looks.xml",
      `<styleSheet><numFmts>${codes.join("")}</numFmts><cellXfs><xf/>${styles.join("")}</cellXfs></styleSheet>`,
    ],
    ...names.map((name, at) => [`xl/s${at}.xml`, sheets[name]]),
  ];
  return zipOf(members.map((member) => [...member, { method }]));
}

/** A block is a text, which is stored, or `[character, count]`, which is a run. */
export function zstdOf(blocks, windowLog = 17) {
  const written = blocks.map((block, at) => {
    const [text, size, kind] = Array.isArray(block) ? [...block, 1] : [block, Buffer.byteLength(block), 0];
    return joined(numbers(3, size * 8 + kind * 2 + Number(at === blocks.length - 1)), text);
  });
  return joined([0x28, 0xb5, 0x2f, 0xfd, 0, (windowLog - 10) << 3], ...written);
}
