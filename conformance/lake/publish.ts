import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { ACCEPTED_CREDENTIALS, type Aws, AWS_REGION } from '../peers/aws.js'
import { CHECKOUT, type Properties, scratchFolder } from '../peers/folders.js'
import { python } from '../peers/install.js'
import { run } from '../peers/processes.js'

export type LakeFile = { readonly name: string; readonly partition: readonly string[] } & (
  { readonly rows: readonly object[]; readonly damage?: 'truncated' | 'overwritten pages' } | { readonly text: string }
)

export interface LakeTable {
  readonly name: string
  /** It is created along with the table's first file. */
  readonly bucket: string
  /** Hive types by column name. */
  readonly columns: Readonly<Record<string, string>>
  readonly partitionKeys: Readonly<Record<string, string>>
  readonly files: readonly LakeFile[]
}

/** Has boto3 and pyarrow write the files, and create whatever Glue lacks for them. */
export async function publish(aws: Aws, database: string, tables: readonly LakeTable[]): Promise<void> {
  const request = path.join(scratchFolder('publish'), 'request.json')
  writeFileSync(request, JSON.stringify({ database, tables }))
  const env = {
    AWS_ENDPOINT_URL: aws.endpoint,
    AWS_DEFAULT_REGION: AWS_REGION,
    AWS_ACCESS_KEY_ID: ACCEPTED_CREDENTIALS.accessKey,
    AWS_SECRET_ACCESS_KEY: ACCEPTED_CREDENTIALS.secretKey,
  }
  await run(await python(), [path.join(CHECKOUT, 'conformance', 'lake', 'publish.py'), request], { env })
}

/** A catalog file as it would be written for Presto. */
export function glueCatalog(aws: Aws, { glue = ACCEPTED_CREDENTIALS, s3 = ACCEPTED_CREDENTIALS } = {}): Properties {
  return {
    'connector.name': 'hive-hadoop2',
    'hive.metastore': 'glue',
    'hive.metastore.glue.region': AWS_REGION,
    'hive.metastore.glue.endpoint-url': aws.endpoint,
    'hive.metastore.glue.aws-access-key': glue.accessKey,
    'hive.metastore.glue.aws-secret-key': glue.secretKey,
    'hive.s3.endpoint': aws.endpoint,
    'hive.s3.path-style-access': true,
    'hive.s3.aws-access-key': s3.accessKey,
    'hive.s3.aws-secret-key': s3.secretKey,
  }
}
