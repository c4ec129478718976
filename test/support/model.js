// What the operators must do, by brute force over whole streams. It shares no code with the product.
// A stream is a list of `{ time, value, key }` with whole times, and options are spelt as the library spells them.

const at = (option, port) => (Array.isArray(option) ? option[port] : option);
const isWanted = ({ since = -Infinity, until = Infinity }, time) => time >= since && time < until;

/** Gives `sets`, each `{ time, picks }` with the messages picked for each port, and the `accounts` of each port. */
export function modelJoin(streams, options) {
  const rules = streams.map((_, port) => ruleOf(options, port));
  const keeps = options.how === "left" || rules.some(({ match }) => match !== "exact");
  const fates = new Map();
  const shifted = shift(streams, options);
  const ports = shifted.map((stream, port) => order(stream, options, port, keeps ? "keep" : "first", fates));
  const all = options.oneToOne ? pairedSets(ports, rules[1]) : matchedSets(ports, rules, options);
  const sets = all.filter(
    (set) => isWanted(options, set.time) && ((options.how ?? "inner") !== "inner" || isWhole(set)),
  );
  // A pair is out of range as one.
  if (options.oneToOne)
    settle(fates, all.flatMap((set) => (isWanted(options, set.time) ? [] : set.picks)).flat(), "out-of-range");
  settle(fates, sets.flatMap(({ picks }) => picks).flat(), "used");
  return { sets, accounts: shifted.map((stream) => accountsOf(stream, fates, options)) };
}

/** The data is the first stream, and the controls follow. Gives `deliveries`, each `{ output, message }`, and `accounts`. */
export function modelDemux(streams, options) {
  const fates = new Map();
  const shifted = shift(streams, options);
  const ports = shifted.map((stream, port) => order(stream, options, port, "first", fates));
  const rules = streams.map((_, port) => ruleOf(options, port));
  const deliveries = matchedSets(ports, rules, options).flatMap((set) => {
    const [[message], ...controls] = set.picks;
    if (!isWanted(options, set.time)) return [];
    if (!isWhole(set)) return settle(fates, [message], "no-control");
    const outputs = controls.flatMap(([{ value }], output) => (value ? [output] : []));
    if (outputs.length === 0 && options.otherwise) outputs.push(controls.length);
    settle(fates, controls.flat(), "used");
    settle(fates, [message], outputs.length > 0 ? "used" : "unrouted");
    return outputs.map((output) => ({ output, message }));
  });
  return { deliveries, accounts: shifted.map((stream) => accountsOf(stream, fates, options)) };
}

/** A demux without controls. Each message has `routes`, a boolean for each output. Gives the messages of each output. */
export function modelSplit(stream, outputCount, options) {
  const wanted = stream.filter(({ time }) => isWanted(options, time));
  return Array.from({ length: outputCount }, (_, output) => {
    const routed = wanted.filter(({ routes }) => routes[output]);
    return order(routed, options, 0, "first", new Map());
  });
}

/** The value that a port has in a set, to six decimals. */
export function valueAt(time, [from, to]) {
  return to
    ? rounded(from.value + ((to.value - from.value) * (time - from.time)) / (to.time - from.time))
    : from?.value;
}

export function rounded(value) {
  return typeof value === "number" ? Number((value + 1e-8).toFixed(6)) : value;
}

function isWhole({ picks }) {
  return picks.every((picked) => picked.length > 0);
}

function settle(fates, messages, fate) {
  for (const message of messages) fates.set(message, fate);
  return [];
}

function shift(streams, options) {
  return streams.map((stream, port) =>
    stream.map((message) => ({
      ...message,
      sourceTime: message.time,
      time: message.time + (at(options.shift, port) ?? 0),
      key: options.by ? message.key : undefined,
    })),
  );
}

function ruleOf({ every, how, match, tolerance }, port) {
  if (port === 0 && !every && how !== "outer") return { match: "exact" };
  const reach = at(tolerance, port);
  const byDefault = every ? "backward" : reach === undefined ? "exact" : "nearest";
  return { match: at(match, port) ?? byDefault, reach: reach ?? Infinity };
}

function order(stream, options, port, byDefault, fates) {
  const lateness = options.sort ? Infinity : (at(options.lateness, port) ?? 0);
  const policy = at(options.duplicates, port) ?? byDefault;
  let newest = -Infinity;
  const inTime = stream.filter(({ time }) => time >= (newest = Math.max(newest, time)) - lateness);
  const twins = groupsOf(inTime, ({ key, time }) => `${time} ${options.by && key}`);
  const survivors = new Set(
    [...twins.values()].flatMap((all) => (policy === "keep" ? all : all.at(policy === "last" ? -1 : 0))),
  );
  const kept = inTime.filter((message) => survivors.has(message)).sort((left, right) => left.time - right.time);
  settle(fates, stream, "late");
  settle(fates, inTime, "duplicate");
  settle(fates, kept, undefined);
  return kept;
}

function groupsOf(messages, nameOf) {
  const groups = new Map();
  for (const message of messages) {
    if (!groups.has(nameOf(message))) groups.set(nameOf(message), []);
    groups.get(nameOf(message)).push(message);
  }
  return groups;
}

function matchedSets(ports, rules, { every, how }) {
  const byKey = ports.map((messages) => groupsOf(messages, ({ key }) => key));
  const picksAt = (time, key) => rules.map((rule, port) => pick(byKey[port].get(key) ?? [], time, rule));
  if (!every && how !== "outer")
    return ports[0].map((lead) => ({ time: lead.time, picks: picksAt(lead.time, lead.key).with(0, [lead]) }));
  const times = [...new Set(ports.flat().map(({ time }) => time))].sort((left, right) => left - right);
  const grid = [];
  for (let time = times[0]; every && time <= times.at(-1); time++) if (time % every === 0) grid.push(time);
  return (every ? grid : times).map((time) => ({ time, picks: picksAt(time) }));
}

function pick(messages, time, { match, reach }) {
  const passed = countUpTo(messages, time);
  const [before, after] = [messages[passed - 1], messages[passed]].map((message) =>
    message && Math.abs(message.time - time) <= reach ? message : undefined,
  );
  if (before?.time === time) return [before];
  const picked = {
    exact: [],
    backward: [before],
    forward: [after],
    nearest: [!after || (before && time - before.time <= after.time - time) ? before : after],
    linear: [before, after],
  }[match];
  return picked.includes(undefined) ? [] : picked;
}

/** By halving, so that the model can also judge long inputs. */
function countUpTo(messages, time) {
  let [low, high] = [0, messages.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = messages[middle].time <= time ? [middle + 1, high] : [low, middle];
  }
  return low;
}

function pairedSets([leads, others], { match, reach }) {
  const candidates = leads.flatMap((lead) =>
    others
      .slice(
        countUpTo(others, lead.time - reach - 1),
        countUpTo(others, lead.time + (match === "backward" ? 0 : reach)),
      )
      .filter((other) => other.key === lead.key && (match !== "forward" || other.time >= lead.time))
      .map((other) => ({ lead, other, distance: Math.abs(lead.time - other.time) })),
  );
  const partners = new Map();
  candidates.sort((a, b) => a.distance - b.distance || a.lead.time - b.lead.time || a.other.time - b.other.time);
  for (const { lead, other } of candidates)
    if (!partners.has(lead) && !partners.has(other)) partners.set(lead, other).set(other, lead);
  return leads.map((lead) => ({ time: lead.time, picks: [[lead], partners.has(lead) ? [partners.get(lead)] : []] }));
}

function accountsOf(stream, fates, options) {
  const counts = {};
  for (const message of stream) {
    const fate = fates.get(message) ?? (isWanted(options, message.time) ? "unmatched" : "out-of-range");
    counts[fate] = (counts[fate] ?? 0) + 1;
  }
  const { used = 0, ...dropped } = counts;
  return { read: stream.length, used, pending: 0, dropped };
}
