import type { CatalogContext } from '../../src/spi/index.js'
import type { AwsService } from './aws.js'
import { Settings } from './settings.js'

export interface HiveConfig {
  /** Where managed tables go when their schema has no location. */
  readonly warehouse?: string
  readonly defaultFormat: string
  readonly timestampPrecision: number
  /** Whether a column may have a precision of its own. */
  readonly keepsPrecision: boolean
  readonly recursiveDirectories: boolean
  readonly readOnly: boolean
  readonly allowDropTable: boolean
  readonly allowExternalTables: boolean
  readonly s3: { readonly service: AwsService; readonly region: string; readonly pathStyle: boolean }
}

export interface GlueCatalogConfig extends HiveConfig {
  readonly glue: { readonly service: AwsService; readonly catalogId?: string }
}

const TRANSPORT = { attempts: 4, connectTimeout: 10_000, idleTimeout: 30_000 }
const FALLBACK_REGION = process.env.AWS_REGION || 'us-east-1'
const PRECISIONS = { milliseconds: 3, microseconds: 6, nanoseconds: 9 }

export const EMBEDDED_CONFIG: HiveConfig = {
  defaultFormat: 'PARQUET',
  timestampPrecision: PRECISIONS.milliseconds,
  keepsPrecision: true,
  recursiveDirectories: true,
  readOnly: false,
  allowDropTable: true,
  allowExternalTables: true,
  s3: { service: TRANSPORT, region: FALLBACK_REGION, pathStyle: false },
}

export function readConfig(context: CatalogContext): GlueCatalogConfig {
  const settings = new Settings(context)
  const metastore = settings.choice(['glue', 'thrift', 'file'], 'hive.metastore')
  const security = settings.choice(['legacy', 'allow-all', 'read-only'], 'hive.security')
  const precision = settings.choice(['milliseconds', 'microseconds', 'nanoseconds'], 'hive.timestamp-precision')
  settings.text('connector.name')
  const glue = readGlue(settings)
  const config = {
    glue,
    s3: readS3(settings, glue.service.region),
    warehouse: settings.text('hive.metastore.glue.default-warehouse-dir'),
    defaultFormat: settings.text('hive.storage-format') ?? EMBEDDED_CONFIG.defaultFormat,
    timestampPrecision: PRECISIONS[precision ?? 'milliseconds'],
    keepsPrecision: false,
    recursiveDirectories: settings.flag('hive.recursive-directories') ?? true,
    readOnly: security === 'read-only',
    allowDropTable: settings.flag('hive.allow-drop-table') ?? security === 'allow-all',
    allowExternalTables: settings.flag('hive.non-managed-table-creates-enabled') ?? true,
  }
  settings.judgeOtherKeys()
  if (metastore !== 'glue') {
    throw settings.invalid(`the ${metastore ?? 'thrift'} metastore is not supported: set hive.metastore=glue`)
  }
  for (const prefixes of [GLUE, S3]) requireBothKeys(settings, prefixes)
  return config
}

const GLUE = ['hive.metastore.glue']
/** Trino has since dropped the `hive.` from the keys for S3. */
const S3 = ['hive.s3', 's3']

const under = (prefixes: readonly string[], ...names: string[]) =>
  prefixes.flatMap((prefix) => names.map((name) => `${prefix}.${name}`))

function readGlue(settings: Settings): GlueCatalogConfig['glue'] {
  const endpoint = settings.endpoint('https', 'hive.metastore.glue.endpoint-url')
  // A made-up region would show an empty catalog at Amazon, while a stand-in only needs some region to sign with.
  const region = settings.text('hive.metastore.glue.region') ?? (endpoint && FALLBACK_REGION)
  return {
    service: { ...readService(settings, GLUE), endpoint, region },
    catalogId: settings.text('hive.metastore.glue.catalogid'),
  }
}

function readS3(settings: Settings, glueRegion: string | undefined): HiveConfig['s3'] {
  const scheme = settings.flag('hive.s3.ssl.enabled') === false ? 'http' : 'https'
  const region = settings.text(...under(S3, 'region')) ?? glueRegion ?? FALLBACK_REGION
  const service = {
    ...readService(settings, S3),
    region,
    endpoint: settings.endpoint(scheme, ...under(S3, 'endpoint')),
    connectTimeout:
      settings.duration('hive.s3.connect-timeout', 's3.socket-connect-timeout') ?? TRANSPORT.connectTimeout,
    idleTimeout: settings.duration('hive.s3.socket-timeout', 's3.socket-read-timeout') ?? TRANSPORT.idleTimeout,
  }
  return { service, region, pathStyle: settings.flag(...under(S3, 'path-style-access')) ?? false }
}

function readService(settings: Settings, prefixes: readonly string[]): AwsService {
  const [accessKeyId, secretAccessKey] = readKeys(settings, prefixes)
  const retries = settings.count(...under(prefixes, 'max-error-retries'))
  const arn = settings.text(...under(prefixes, 'iam-role'))
  const session = {
    sessionName: settings.text(...under(prefixes, 'iam-role-session-name', 'role-session-name')) ?? 'lakewire',
    externalId: settings.text(...under(prefixes, 'external-id')),
    stsEndpoint: settings.endpoint('https', ...under(prefixes, 'sts.endpoint')),
    stsRegion: settings.text(...under(prefixes, 'sts.region')),
  }
  return {
    ...TRANSPORT,
    attempts: retries === undefined ? TRANSPORT.attempts : retries + 1,
    keys: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined,
    useInstanceCredentials: settings.flag(...under(prefixes, 'use-instance-credentials')),
    role: arn ? { arn, ...session } : undefined,
  }
}

const readKeys = (settings: Settings, prefixes: readonly string[]) =>
  ['aws-access-key', 'aws-secret-key'].map((name) => settings.text(...under(prefixes, name)))

/** With half a pair, the SDK's chain would quietly act as someone else. */
function requireBothKeys(settings: Settings, prefixes: readonly string[]): void {
  const [access, secret] = readKeys(settings, prefixes)
  if (!access === !secret) return
  throw settings.invalid(`${prefixes[0]}.aws-access-key and ${prefixes[0]}.aws-secret-key must be set together`)
}
