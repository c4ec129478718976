import { expect } from "chai";
import { Arena } from "../../dist/core/rows/arena.js";
import { MOST_BATCH_BYTES, RowStore } from "../../dist/core/rows/store.js";
import { SecondThread } from "../../dist/core/second-thread/second-thread.js";
import { ScanAhead } from "../../dist/formats/text/scan-ahead.js";
import { TextSource } from "../../dist/formats/text/source.js";
import { MOST_QUEUED, PIPE_BYTES } from "../../dist/io/pipes/socket-reader.js";

describe("scanning ahead", () => {
  it("takes on the largest chunk of a pipe, at the usual thresholds, and gives all its rows", async () => {
    const store = new RowStore(new Arena());
    const thread = new SecondThread(store.arena);
    const options = { mostRecordBytes: 16 << 20, scanAhead: new ScanAhead(thread) };
    const source = new TextSource({ store, options, origin: { input: 0, file: "log" } });
    const countRows = () => {
      let count = 0;
      for (let batch; (batch = source.read(MOST_BATCH_BYTES));) count += batch.rows.length;
      return count;
    };
    const line = '{"time":123456}\n';
    const lines = (PIPE_BYTES * MOST_QUEUED) / line.length;
    thread.start();
    try {
      source.push(Buffer.from(line.repeat(2)));
      expect(countRows()).to.equal(2);
      source.push(Buffer.from(line.repeat(lines)));
      expect([source.scanAhead(MOST_BATCH_BYTES), countRows()]).to.deep.equal([true, lines]);
    } finally {
      await thread.close();
    }
  });
});
