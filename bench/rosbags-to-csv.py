# Writes the topic /imu of the benchmark's recording as CSV, as a user of rosbags would.
import csv
import sys
from pathlib import Path

from rosbags.highlevel import AnyReader

table = csv.writer(sys.stdout, lineterminator="\n")
table.writerow(("time", "sec", "nanosec", "frame_id", "wx", "wy", "wz", "ax", "ay", "az"))
with AnyReader([Path(sys.argv[1])]) as reader:
    wanted = [connection for connection in reader.connections if connection.topic == "/imu"]
    for connection, time, content in reader.messages(connections=wanted):
        imu = reader.deserialize(content, connection.msgtype)
        stamp, turn, push = imu.header.stamp, imu.angular_velocity, imu.linear_acceleration
        table.writerow((time, stamp.sec, stamp.nanosec, imu.header.frame_id, turn.x, turn.y, turn.z, push.x, push.y, push.z))
