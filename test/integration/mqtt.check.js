import { expect } from "chai";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { folderWith, lines } from "../support/command.js";
import { textOf, until, watch } from "../support/live.js";

const HOST = "127.0.0.1";

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function joined(time, temp, rpm) {
  return lines(
    JSON.stringify({ "payload.time": time, temp: { payload: { value: temp } }, rpm: { payload: { value: rpm } } }),
  );
}

describe("a pipe from an MQTT broker", () => {
  const folder = folderWith();
  let broker, address;

  before(async () => {
    const port = await freePort();
    address = ["-h", HOST, "-p", String(port)];
    folder.write("broker.conf", lines(`listener ${port} ${HOST}`, "allow_anonymous true", "log_type all"));
    broker = watch(spawn("mosquitto", ["-c", folder.path("broker.conf")]));
    await broker.shows(" running", "stderr");
  });

  after(() => broker?.stop());

  it("joins two topics and routes the results while the subscription is open", async () => {
    const publish = (topic, time, value) =>
      execFileSync("mosquitto_pub", [...address, "-q", "1", "-t", topic, "-m", JSON.stringify({ time, value })]);
    const subscriber = spawn("mosquitto_sub", [...address, "-t", "#", "-F", '{"topic":"%t","payload":%p}']);
    const join = folder.start(
      "join --port-field topic --ports temp,rpm --time payload.time --fields payload.value --layout wide",
      { stdio: [subscriber.stdout, "pipe", "inherit"] },
    );
    const routes = ["--route", "hot=temp.payload.value > 80", "--otherwise", "normal", "--time", "payload.time"];
    const demux = watch(folder.start(["demux", ...routes, "--out-dir", "."], { stdio: [join.stdout, "pipe", "pipe"] }));
    try {
      await broker.shows("Sending SUBACK", "stderr");
      publish("temp", 1, 70);
      publish("rpm", 1, 900);
      publish("door", 2, true);
      publish("rpm", 2, 950);
      publish("rpm", 3, 1500);
      publish("temp", 3, 91.5);
      await until(
        () => textOf(folder, "hot.ndjson") && textOf(folder, "normal.ndjson"),
        () => demux.seen.stderr,
      );
    } finally {
      subscriber.kill();
    }
    expect(await demux.ended).to.include({ status: 0, stderr: "" });
    expect(folder.read("normal.ndjson")).to.equal(joined(1, 70, 900));
    expect(folder.read("hot.ndjson")).to.equal(joined(3, 91.5, 1500));
  });
});
