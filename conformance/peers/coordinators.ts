// Trino and Presto, each as a single node that also does the work.
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { query } from '../clients/http.js'
import { CACHE, CHECKOUT, type Properties, scratchFolder, writeCatalogs, writeProperties } from './folders.js'
import { condaServer, systemProgram } from './install.js'
import { freePort, HOST, type Service, startService } from './processes.js'

/** Where Trino's `hive` catalog keeps its tables, as `<schema>/<table>`, with their statistics. */
export const TRINO_WAREHOUSE = path.join(CACHE, 'warehouse')

export const trinoHome = () => condaServer('trino-server', '434')
const prestoHome = () => condaServer('presto-server', '0.284')

export interface CoordinatorOptions {
  readonly port?: number
  readonly heap?: string
}

export interface Coordinator extends Service {
  readonly port: number
}

/** The options that Trino's deployment guide gives for production. */
const JVM_OPTIONS = [
  '-server',
  '-XX:+UseG1GC',
  '-XX:G1HeapRegionSize=32M',
  '-XX:+ExplicitGCInvokesConcurrent',
  '-XX:+ExitOnOutOfMemoryError',
  '-XX:-OmitStackTraceInFastThrow',
  '-XX:ReservedCodeCacheSize=512M',
  '-XX:PerMethodRecompilationCutoff=10000',
  '-XX:PerBytecodeRecompilationCutoff=10000',
  '-Djdk.attach.allowAttachSelf=true',
  '-Djdk.nio.maxCachedBufferSize=2000000',
  '-Dfile.encoding=UTF-8',
  '-Duser.timezone=UTC',
]

interface Distribution {
  readonly flavor: 'presto' | 'trino'
  readonly home: string
  /** What `java` runs. */
  readonly main: readonly string[]
  readonly jvmOptions?: readonly string[]
  readonly jarsAhead?: readonly string[]
  readonly config?: Properties
  /** Each is named like its plugin. Loading no other plugins makes the start several times faster. */
  readonly catalogs: Readonly<Record<string, Properties>>
}

async function startCoordinator(distribution: Distribution, options: CoordinatorOptions): Promise<Coordinator> {
  const { flavor, home, main, jvmOptions = [], jarsAhead = [], config, catalogs } = distribution
  const { port = await freePort(), heap = '4G' } = options
  const folder = scratchFolder(flavor)
  mkdirSync(path.join(folder, 'plugin'))
  for (const name of Object.keys(catalogs)) {
    symlinkSync(path.join(home, 'plugin', name), path.join(folder, 'plugin', name))
  }
  writeCatalogs(path.join(folder, 'etc'), catalogs)
  writeProperties(path.join(folder, 'etc', 'config.properties'), {
    coordinator: true,
    'node-scheduler.include-coordinator': true,
    'node.environment': 'conformance',
    'node.internal-address': HOST,
    'node.bind-ip': HOST,
    'http-server.http.port': port,
    'http-server.log.enabled': false,
    // Thousands of finished queries would otherwise fill the heap.
    'query.min-expire-age': '20s',
    'discovery.uri': `http://${HOST}:${port}`,
    ...config,
  })
  const classPath = [...jarsAhead, path.join(home, 'lib', '*')].join(path.delimiter)
  const service = await startService({
    name: flavor,
    command: await systemProgram('java'),
    args: [
      ...JVM_OPTIONS,
      `-Xms${heap}`,
      `-Xmx${heap}`,
      ...jvmOptions,
      '-Dconfig=etc/config.properties',
      '-cp',
      classPath,
      ...main,
    ],
    cwd: folder,
    // The port answers well before the node has announced itself as a worker.
    probe: () => query({ flavor, port }, 'SELECT count(*) FROM tpch.tiny.region'),
  })
  return { ...service, port }
}

export async function startTrino(options: CoordinatorOptions = {}): Promise<Coordinator> {
  mkdirSync(TRINO_WAREHOUSE, { recursive: true })
  const catalogs = {
    tpch: { 'connector.name': 'tpch', 'tpch.column-naming': 'STANDARD', 'tpch.double-type-mapping': 'DECIMAL' },
    tpcds: { 'connector.name': 'tpcds' },
    hive: {
      'connector.name': 'hive',
      'hive.metastore': 'file',
      'hive.metastore.catalog.dir': pathToFileURL(TRINO_WAREHOUSE).href,
      'hive.security': 'allow-all',
      'hive.storage-format': 'PARQUET',
      'hive.compression-codec': 'SNAPPY',
    },
  }
  const home = await trinoHome()
  return startCoordinator({ flavor: 'trino', home, main: ['io.trino.server.TrinoServer'], catalogs }, options)
}

const OPENED_TO_PRESTO = [
  'lang',
  'lang.ref',
  'lang.reflect',
  'lang.invoke',
  'io',
  'net',
  'nio',
  'util',
  'util.concurrent',
  'util.regex',
]

export async function startPresto(options: CoordinatorOptions = {}): Promise<Coordinator> {
  // Presto was built for Java 8: its own ASM cannot read newer class files, but Trino's can.
  const trinoLib = path.join(await trinoHome(), 'lib')
  const asm = readdirSync(trinoLib).filter((jar) => jar.startsWith('asm-'))
  const distribution: Distribution = {
    flavor: 'presto',
    home: await prestoHome(),
    main: [path.join(CHECKOUT, 'conformance', 'peers', 'OnLoopback.java'), 'com.facebook.presto.server.PrestoServer'],
    jarsAhead: asm.map((jar) => path.join(trinoLib, jar)),
    jvmOptions: [
      ...OPENED_TO_PRESTO.map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`),
      '-Djava.net.preferIPv4Stack=true',
    ],
    config: { 'discovery-server.enabled': true, 'nested-data-serialization-enabled': false },
    catalogs: { tpch: { 'connector.name': 'tpch' } },
  }
  return startCoordinator(distribution, options)
}
