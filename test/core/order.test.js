import { deepStrictEqual } from "node:assert";
import { expect } from "chai";
import fc from "fast-check";
import { loadTime } from "../../dist/library/message.js";
import { settingsOf } from "../../dist/library/options.js";
import { MessageTable } from "../../dist/library/table.js";
import { Order } from "../../dist/core/messages/order.js";
import { ReorderBuffer } from "../../dist/core/messages/reorder-buffer.js";
import { Range } from "../../dist/core/messages/range.js";
import { Splitter } from "../../dist/operators/demux/splitter.js";
import { Instant } from "../../dist/core/time/instant.js";
import { modelSplit } from "../support/model.js";
import { orderOptions, SETTINGS, streamOf } from "../operators/cases.js";

const anyOptions = fc.record(orderOptions(1));

function prepare(stream, options) {
  const table = new MessageTable();
  const numbers = stream.map((message) =>
    table.add({ message, key: options.by ? message.key : "" }, loadTime(new Instant(), message.time)),
  );
  return { table, numbers: Int32Array.from(numbers), alignment: settingsOf("demux", 1, options).alignment };
}

describe("Order", () => {
  it("judges a batch as it judges the messages one by one", () => {
    const property = fc.property(streamOf(80), anyOptions, fc.integer({ min: 1, max: 40 }), (stream, options, size) => {
      const { table, numbers, alignment } = prepare(stream, options);
      const outcomeOf = (offer) => {
        const drops = [];
        const order = new Order(table, alignment.ports[0], { drop: (...drop) => drops.push(drop) });
        for (let from = 0; from < numbers.length; from += size) offer(order, numbers.subarray(from, from + size));
        return { drops, queued: order.queue.map((entry) => entry), saved: order.save((message) => message) };
      };
      const timeOf = (number) => table.get(number).message.time;
      const rises = (batch) => batch.every((number, index) => !index || timeOf(number) > timeOf(batch[index - 1]));
      deepStrictEqual(
        outcomeOf((order, batch) => order.offerAll(batch, size % 2 === 0 && rises(batch))),
        outcomeOf((order, batch) => batch.forEach((number) => order.offer(number))),
      );
    });
    fc.assert(property, SETTINGS);
  });

  it("holds back long runs of rising times as it does each message", () => {
    const anyStep = fc.oneof(
      { arbitrary: fc.constantFrom(1, 1, 2), weight: 12 },
      fc.constantFrom(0, 0, -1, -4, -30, 20),
    );
    const anyRules = fc.record({
      lateness: fc.constantFrom(0, 3, 25),
      duplicates: fc.constantFrom("keep", "first", "last"),
      keyed: fc.boolean(),
      maxJump: fc.constantFrom(undefined, undefined, loadTime(new Instant(), 10).ticks),
    });
    const steps = fc.array(anyStep, { minLength: 150, maxLength: 150 });
    const property = fc.property(steps, anyRules, fc.integer({ min: 9, max: 70 }), (changes, rules, size) => {
      const table = new MessageTable();
      const timeOf = (time) => loadTime(new Instant(), time);
      let newest = 0;
      const numbers = Int32Array.from(changes, (change, place) =>
        table.add({ message: {}, key: `k${place % 3}` }, timeOf((newest += Math.max(change, 0)) + Math.min(change, 0))),
      );
      const outcomeOf = (offer) => {
        const seen = [];
        const lateness = timeOf(rules.lateness).ticks;
        const order = new Order(
          table,
          { ...rules, lateness },
          { drop: (...drop) => seen.push(drop), overdue: (message) => seen.push(message) },
        );
        for (let from = 0; from < numbers.length; from += size) {
          if (from === size * 2) order.passThrough(timeOf(from * 2));
          offer(order, numbers.subarray(from, from + size));
          seen.push(order.queue.map(Number), order.previous.save(), order.heldBack);
        }
        return [seen, order.save(Number)];
      };
      deepStrictEqual(
        outcomeOf((order, batch) => order.offerAll(batch, false)),
        outcomeOf((order, batch) => batch.forEach((number) => order.offer(number))),
      );
    });
    fc.assert(property, SETTINGS);
  });
});

describe("ReorderBuffer", () => {
  it("gives what a stable sort would, however pushes, takes and restores are mixed", () => {
    const steps = fc.array(fc.oneof(fc.nat(6), fc.nat(6), fc.nat(40), fc.constantFrom("take", "take", "restore")), {
      size: "large",
    });
    const property = fc.property(steps, (actions) => {
      const table = new MessageTable();
      const [buffer, plain, same] = [new ReorderBuffer(table), [], (message) => message];
      for (const action of [...actions, ...actions.map(() => "take")]) {
        if (action === "restore") buffer.load(buffer.save(same), same);
        else if (action !== "take") {
          const number = table.add({ message: {}, key: "" }, loadTime(new Instant(), action));
          buffer.push(number);
          plain.push({ number, time: action });
          plain.sort((a, b) => a.time - b.time);
          expect(buffer.some((message) => message === number)).to.equal(true);
        } else if (plain.length > 0) expect(buffer.take()).to.equal(plain.shift().number);
        expect(buffer.size).to.equal(plain.length);
      }
    });
    fc.assert(property, SETTINGS);
  });
});

describe("Splitter", () => {
  it("judges each output by its own messages, with a restore at any point", () => {
    const routes = fc.array(fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()), { minLength: 30, maxLength: 30 });
    const property = fc.property(streamOf(), routes, anyOptions, fc.nat(30), (plain, routesOf, options, cut) => {
      const stream = plain.map((message, index) => ({ ...message, routes: routesOf[index] }));
      const { table, numbers, alignment } = prepare(stream, options);
      const chosen = new Int32Array(3);
      const route = (set, base) => {
        const wanted = table.get(set[base]).message.routes.flatMap((isOn, output) => (isOn ? output : []));
        chosen.set(wanted);
        return wanted.length;
      };
      const port = { messages: table, range: new Range(alignment.since, alignment.until), listener: () => false };
      const [first, second] = [0, 1].map(() => new Splitter(port, alignment.ports[0], { chosen, route }));
      first.offerAll(0, numbers.subarray(0, cut));
      first.step();
      second.load(JSON.parse(JSON.stringify(first.save(Number))), Number);
      second.offerAll(0, numbers.subarray(cut));
      second.close();
      second.step();
      const outputs = [[], [], []];
      for (const { count, messages, outputs: chosen } of [first.results, second.results])
        for (let at = 0; at < count; at++) outputs[chosen[at]].push(table.get(messages[at]).message);
      deepStrictEqual(outputs, modelSplit(stream, 3, options));
      const [{ dropped, ...counts }] = second.accounts();
      expect(counts).to.eql({ read: stream.length, used: new Set(outputs.flat()).size, pending: 0 });
      expect(Object.values(dropped).reduce((sum, some) => sum + some, counts.used)).to.equal(stream.length);
    });
    fc.assert(property, SETTINGS);
  });
});
