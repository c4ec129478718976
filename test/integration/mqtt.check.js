import { expect } from "chai";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { ENVIRONMENT, folderWith, lines, ROOT } from "../support/command.js";
import { textOf, until, watch } from "../support/live.js";

const HOST = "127.0.0.1";

async function freePort() {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** As it stands in the manual, but for the broker's address and its long waits. */
function recipe(name, address) {
  const [script] = new RegExp(`^# /usr/local/bin/${name}\n[^\`]*`, "m").exec(
    readFileSync(join(ROOT, "docs/recipes.md"), "utf8"),
  );
  return script
    .replace("mosquitto_sub", `$& ${address.join(" ")}`)
    .replace("30s", "500ms")
    .replace("5m", "3s");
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

  it("runs the manual's service: alarms by device in a file for the day, and a record of each silence", async () => {
    const publish = (topic, message) =>
      execFileSync("mosquitto_pub", [...address, "-q", "1", "-t", `plant/${topic}`, "-m", message]);
    const services = ["plant-alarms", "plant-silences"].map((name) =>
      watch(spawn("sh", ["-c", recipe(name, address)], { cwd: folder.path(), env: ENVIRONMENT, detached: true })),
    );
    const said = () => services.map(({ seen }) => seen.stderr).join("");
    try {
      await until(() => broker.seen.stderr.split("Sending SUBACK").length > 2);
      publish("oven/valve", "open");
      publish("kiln/valve", '{"value":"shut"}');
      publish("oven/door", "true");
      for (const temp of ["85.50", '{"value":90,"unit":"C"}', "91"]) {
        for (const device of ["oven", "kiln"]) publish(`${device}/temp`, temp);
        await until(() => textOf(folder, "alarms.json").includes("newest"), said);
        await delay(700);
      }
      await until(() => textOf(folder, "silences.csv").split("\n").length > 3, said);
    } finally {
      for (const { child } of services) process.kill(-child.pid);
    }
    await Promise.all(services.map(({ ended }) => ended));
    expect(said()).to.equal("");
    const [day, ...others] = readdirSync(folder.path("alarms"));
    expect(others).to.deep.equal([]);
    expect(folder.read(`alarms/${day}`)).to.match(
      new RegExp(`^time,device,temp,valve,hot\n${day.slice(0, 10)}T\\S+Z,oven,90,open,true\n$`),
    );
    expect(folder.run("select silences.csv --fields device,count").stdout.match(/\w+,\d+$/gm)).to.deep.equal([
      "oven,5",
      "kiln,4",
    ]);
  });
});
