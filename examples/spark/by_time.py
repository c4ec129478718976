"""Partitions tagged NDJSON by time, and pipes each partition through streamop.

Usage: spark-submit by_time.py INPUT OUTPUT PARTITIONS COMMAND [OPTION ...] [then COMMAND ...]

Each record needs a numeric `time`, and each executor needs streamop on its PATH.
The part files in OUTPUT, in the order of their names, are the result.
"""

import json
import subprocess
import sys
import tempfile
from decimal import Decimal

from pyspark.sql import SparkSession

source, target, partitions, *arguments = sys.argv[1:]
command = ["streamop", *arguments, "--jobs", "1"]


def time_of(line):
    # A double would round the time; a decimal keeps every digit that streamop compares.
    return Decimal(json.loads(line, parse_float=Decimal)["time"])


def through_streamop(lines):
    # RDD.pipe would replace the executor's environment, and its PATH with it.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as partition:
        partition.writelines(f"{line}\n" for line in lines)
        partition.seek(0)
        with subprocess.Popen(command, stdin=partition, stdout=subprocess.PIPE, encoding="utf-8") as process:
            yield from (line.rstrip("\n") for line in process.stdout)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)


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
    .mapPartitions(through_streamop)
    .saveAsTextFile(target)
)
spark.stop()
