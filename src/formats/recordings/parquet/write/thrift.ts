// The structures that the library spells as Thrift. Its types are from its own copy of hyparquet, which cannot be imported.
import type { writePageHeader } from "hyparquet-writer/src/datapage.js";
import type { writeMetadata } from "hyparquet-writer/src/metadata.js";

type Footer = Parameters<typeof writeMetadata>[1];

export type PageHeader = Parameters<typeof writePageHeader>[1];
export type SchemaElement = Footer["schema"][number];
export type GroupEntry = Footer["row_groups"][number];
export type ChunkEntry = NonNullable<GroupEntry["columns"][number]["meta_data"]>;
export type Encoding = ChunkEntry["encodings"][number];
export type Statistics = NonNullable<ChunkEntry["statistics"]> & { nan_count?: bigint };
