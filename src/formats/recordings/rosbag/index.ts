// The bags of ROS 1, in version 2.0 of their format.
import { orDamaged } from "../messages/chunks.js";
import { Topics } from "../messages/topics.js";
import type { RecordingFormat } from "../recording.js";
import { BagContainer, MAGIC } from "./container.js";

export const ROS_BAG: RecordingFormat = {
  id: "rosbag",
  title: "a ROS 1 bag",
  partTitle: "topic",
  claims: (head) => head.toString("latin1", 0, MAGIC.length) === MAGIC,
  open(file, context) {
    const container = new BagContainer(file, context);
    orDamaged(file, container.first, () => {
      container.readIndex();
    });
    return new Topics(container, context);
  },
};
