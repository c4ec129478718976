"""Partitions tagged NDJSON by time, and pipes each partition through streamop.

Usage: spark-submit by_time.py INPUT OUTPUT PARTITIONS (join | demux) [OPTION ...]

Each record needs a numeric `time`, and each executor needs streamop on its PATH.
The part files in OUTPUT, in the order of their names, are the result.
"""

import json
import os
import shlex
import sys
from decimal import Decimal

from pyspark.sql import SparkSession

source, target, partitions, *arguments = sys.argv[1:]
command = shlex.join(["streamop", *arguments, "--jobs", "1"])


def time_of(line):
    # A double would round the time; a decimal keeps every digit that streamop compares.
    return Decimal(json.loads(line, parse_float=Decimal)["time"])


spark = SparkSession.builder.appName("streamop").getOrCreate()
(
    spark.sparkContext.textFile(source)
    .filter(str.strip)
    .zipWithIndex()
    .map(lambda entry: (time_of(entry[0]), entry[1], entry[0]))
    .toDF("time decimal(28, 9), position long, line string")
    # Equal times land in one partition, and the position keeps duplicates in the order they came.
    .repartitionByRange(int(partitions), "time")
    .sortWithinPartitions("time", "position")
    .rdd.map(lambda row: row.line)
    .pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
    .saveAsTextFile(target)
)
spark.stop()
