// MCAP, in which ROS 2 and others record messages together with their schemas.
import { orDamaged } from "../messages/chunks.js";
import { Topics } from "../messages/topics.js";
import type { RecordingFormat } from "../recording.js";
import { McapContainer } from "./container.js";
import { MAGIC } from "./records.js";

export const MCAP: RecordingFormat = {
  id: "mcap",
  title: "an MCAP file",
  partTitle: "topic",
  claims: (head) => head.subarray(0, MAGIC.length).equals(MAGIC),
  open(file, context) {
    const container = new McapContainer(file, context);
    orDamaged(file, container.summaryStart, () => {
      container.readSummary();
    });
    return new Topics(container, context);
  },
};
