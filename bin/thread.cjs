// A thread that works on partitions. It runs the command's own bundle, for the sake of the compiled code that comes with that.
const { load } = require("./streamop.cjs");

load().servePartitions();
