import { SqlError } from '../../src/errors/index.js'
import type { FileFormat } from '../formats/format.js'
import { parquet } from '../formats/parquet/index.js'
import type { Parameters, StorageDescriptor, TableRecord } from '../metastore/metastore.js'

interface StorageFormat {
  /** As the table property `format` has it. */
  readonly name: string
  /** Matches the class names of the SerDes that mean this format. */
  readonly serdes: RegExp
  readonly support?: {
    readonly reader: FileFormat
    /** Matches the input formats that do nothing but read the files. Others pick among them, or read them as lists. */
    readonly inputFormats: RegExp
    readonly classes: Pick<StorageDescriptor, 'serde' | 'inputFormat' | 'outputFormat'>
  }
}

export const STORAGE_FORMATS: readonly StorageFormat[] = [
  {
    name: 'PARQUET',
    serdes: /\.ParquetHiveSerDe$/,
    support: {
      reader: parquet,
      inputFormats: /\.(Mapred|Deprecated)ParquetInputFormat$/,
      classes: {
        serde: 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe',
        inputFormat: 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat',
        outputFormat: 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat',
      },
    },
  },
  { name: 'ORC', serdes: /\.OrcSerde$/ },
  { name: 'AVRO', serdes: /\.AvroSerDe$/ },
  { name: 'TEXTFILE', serdes: /\.LazySimpleSerDe$/ },
  { name: 'CSV', serdes: /\.OpenCSVSerde$/ },
  { name: 'JSON', serdes: /\.JsonSerDe$/ },
  { name: 'REGEX', serdes: /\.RegexSerDe$/ },
  { name: 'RCBINARY', serdes: /\.LazyBinaryColumnarSerDe$/ },
  { name: 'RCTEXT', serdes: /\.ColumnarSerDe$/ },
]

/** The reader for the files of a table or of one of its partitions, which `subject` names. */
export function readerOf(storage: StorageDescriptor, table: TableRecord, subject: string): FileFormat {
  const { serde = '', inputFormat = '' } = storage
  const format = STORAGE_FORMATS.find(({ serdes }) => serdes.test(serde))
  const refuse = (problem: string) => new SqlError('NOT_SUPPORTED', `${subject} ${problem}, which is not supported`)
  if (!format?.support) throw refuse(format ? `is stored as ${format.name}` : `has the SerDe '${serde}'`)
  if (inputFormat && !format.support.inputFormats.test(inputFormat)) throw refuse(`has the input format ${inputFormat}`)
  if (has({ ...table.parameters, ...storage.serdeParameters }, 'parquet.column.index.access', 'true')) {
    throw refuse('matches Parquet columns by position')
  }
  return format.support.reader
}

/** What the table is, if not a plain Hive table. Reading the files of any of these would give the wrong rows. */
export function foreignKind({ tableType, parameters, storage }: TableRecord): string | undefined {
  const isOf = (kind: string) =>
    has(parameters, 'table_type', kind) || has(parameters, 'spark.sql.sources.provider', kind)
  const inputFormat = storage.inputFormat ?? ''
  if (/VIEW$/i.test(tableType) || has(parameters, 'presto_view', 'true')) return 'a view'
  if (isOf('iceberg') || /iceberg/i.test(inputFormat)) return 'an Iceberg table'
  if (isOf('delta')) return 'a Delta Lake table'
  if (isOf('hudi') || /hoodie/i.test(inputFormat)) return 'a Hudi table'
  if (has(parameters, 'transactional', 'true')) return 'a transactional table'
  if (/SymlinkTextInputFormat$/.test(inputFormat)) return 'a symlink table'
  if (has(parameters, 'projection.enabled', 'true')) return 'a table with partition projection'
  if (/^GOVERNED$/i.test(tableType)) return 'a governed table'
  if (parameters.storage_handler) return `a table of the storage handler ${parameters.storage_handler}`
  return undefined
}

function has(parameters: Parameters, key: string, value: string): boolean {
  return Object.entries(parameters).some((entry) => entry[0].toLowerCase() === key && entry[1]?.toLowerCase() === value)
}
