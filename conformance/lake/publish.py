"""Puts tables into Glue and their files into S3, the way an ingest job would. See publish.ts for the input."""

import contextlib
import io
import json
import os
import sys

import boto3
import pyarrow as pa
import pyarrow.parquet as pq

ARROW_TYPES = {
    "bigint": pa.int64(),
    "int": pa.int32(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "string": pa.string(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("ms"),
    "decimal(10,2)": pa.decimal128(10, 2),
}

endpoint = os.environ["AWS_ENDPOINT_URL"]
s3 = boto3.client("s3", endpoint_url=endpoint)
glue = boto3.client("glue", endpoint_url=endpoint)


def unless_present():
    return contextlib.suppress(glue.exceptions.AlreadyExistsException)


def glue_columns(columns):
    return [{"Name": name, "Type": kind} for name, kind in columns.items()]


def storage(table, location):
    return {
        "Columns": glue_columns(table["columns"]),
        "Location": location,
        # Glue fills these in when they are missing, and Trino counts on that; moto does not.
        "NumberOfBuckets": 0,
        "BucketColumns": [],
        "SortColumns": [],
        "InputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat",
        "OutputFormat": "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat",
        "SerdeInfo": {"SerializationLibrary": "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe"},
    }


def parquet(columns, rows):
    arrays = {name: pa.array([row[name] for row in rows]).cast(ARROW_TYPES[kind]) for name, kind in columns.items()}
    sink = io.BytesIO()
    pq.write_table(pa.table(arrays), sink, compression="snappy", row_group_size=200)
    return sink.getvalue()


def damaged(data, damage):
    if damage == "truncated":
        return data[: len(data) // 2]
    footer = len(data) - 8 - int.from_bytes(data[-8:-4], "little")
    return data[:4] + b"\xff" * (footer - 4) + data[footer:]


def put_file(database, table, file):
    folder = table["name"] + "".join(f"/{key}={value}" for key, value in zip(table["partitionKeys"], file["partition"]))
    if file["partition"]:
        with unless_present():
            glue.create_partition(
                DatabaseName=database,
                TableName=table["name"],
                PartitionInput={
                    "Values": file["partition"],
                    "StorageDescriptor": storage(table, f"s3://{table['bucket']}/{folder}"),
                },
            )
    data = file["text"].encode() if "text" in file else parquet(table["columns"], file["rows"])
    if "damage" in file:
        data = damaged(data, file["damage"])
    s3.put_object(Bucket=table["bucket"], Key=f"{folder}/{file['name']}", Body=data)


def publish(database, tables):
    with unless_present():
        glue.create_database(DatabaseInput={"Name": database})
    for table in tables:
        with unless_present():
            glue.create_table(
                DatabaseName=database,
                TableInput={
                    "Name": table["name"],
                    "TableType": "EXTERNAL_TABLE",
                    "PartitionKeys": glue_columns(table["partitionKeys"]),
                    "StorageDescriptor": storage(table, f"s3://{table['bucket']}/{table['name']}"),
                },
            )
        if table["files"]:
            s3.create_bucket(Bucket=table["bucket"])
        for file in table["files"]:
            put_file(database, table, file)


with open(sys.argv[1], encoding="utf-8") as request:
    publish(**json.load(request))
