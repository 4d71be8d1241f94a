import { Field } from 'pg-protocol/dist/messages.js'
import type { Description, Parameter, ResultColumn, Session, Statement } from '../../src/session/index.js'
import type { Type } from '../../src/types/index.js'
import type { TimeZone } from '../../src/values/index.js'
import { checkStatementSize } from '../statement-size.js'
import { NO_DATA, parameterDescription, rowDescription } from './backend.js'
import { PgError, protocolViolation } from './errors.js'
import { fitsCount, isBinary, type Bind, type FormatCodes, type Parse } from './frontend.js'
import { readParameter } from './values/parameters.js'
import { leafOf, modifierOf, NO_MODIFIER, oidOf, parameterTypeOf, sizeOf } from './values/types.js'

/** With either of these OIDs, a parameter takes its type from where it stands. */
const UNSPECIFIED = [0, 705]

const isNumeric = (type: Type) => leafOf(type).kind === 'decimal'

export function describeRows(columns: readonly ResultColumn[], formats: FormatCodes, modifier = modifierOf): Buffer {
  const field = ({ name, type }: ResultColumn, i: number) =>
    new Field(name, 0, 0, oidOf(type), sizeOf(type), modifier(type), isBinary(formats, i) ? 'binary' : 'text')
  return rowDescription(columns.map(field))
}

/** What Parse makes: a statement with the types of its parameters and columns, which the client then relies on. */
export class PreparedStatement {
  static async prepare(session: Session, { sql, parameterOids }: Parse): Promise<PreparedStatement> {
    checkStatementSize(sql)
    const [statement, another] = session.parse(sql)
    if (another) throw new PgError('42601', 'cannot insert multiple commands into a prepared statement')
    const declared = parameterOids.map(declaredType)
    const described: Description = statement
      ? await session.describe(statement, declared)
      : { parameterTypes: [], columns: undefined }

    const count = Math.max(declared.length, described.parameterTypes.length)
    const parameters = Array.from({ length: count }, (_, i) => {
      const type = declared[i] ?? described.parameterTypes.at(i)
      if (!type) throw new PgError('42P18', `could not determine data type of parameter $${i + 1}`)
      return { type, oid: declared[i] ? parameterOids[i] : oidOf(type) }
    })
    return new PreparedStatement(sql, statement, parameters, described.columns)
  }

  private constructor(
    readonly sql: string,
    /** Undefined when the text is empty. */
    readonly statement: Statement | undefined,
    private readonly parameters: readonly { readonly type: Type; readonly oid: number }[],
    private readonly columns: readonly ResultColumn[] | undefined,
  ) {}

  describeParameters(): Buffer {
    return parameterDescription(this.parameters.map(({ oid }) => oid))
  }

  describeRows(formats: FormatCodes): Buffer {
    return this.columns ? describeRows(this.columns, formats, this.modifierOf) : NO_DATA
  }

  /** Drivers round a numeric to its stated scale, which is not known while it may depend on a parameter's value. */
  private readonly modifierOf = (type: Type): number =>
    isNumeric(type) && this.parameters.some((parameter) => isNumeric(parameter.type)) ? NO_MODIFIER : modifierOf(type)

  bind({ statement: name, values, parameterFormats, resultFormats }: Bind, zone: TimeZone): Parameter[] {
    const { parameters, columns } = this
    if (!fitsCount(parameterFormats, values.length)) {
      throw protocolViolation(
        `bind message has ${parameterFormats.length} parameter formats but ${values.length} parameters`,
      )
    }
    if (values.length !== parameters.length) {
      throw protocolViolation(
        `bind message supplies ${values.length} parameters, but prepared statement "${name}" requires ${parameters.length}`,
      )
    }
    if (columns && !fitsCount(resultFormats, columns.length)) {
      throw protocolViolation(
        `bind message has ${resultFormats.length} result formats but query has ${columns.length} columns`,
      )
    }
    return values.map((bytes, i) => readParameter(parameters[i].type, bytes, isBinary(parameterFormats, i), zone))
  }

  /** A table may have changed since Parse, and the client would decode the new rows by the old types. */
  checkColumns(actual: readonly ResultColumn[] | undefined): void {
    const shapeOf = ({ type }: ResultColumn) => {
      if (isNumeric(type)) return [oidOf(type), this.modifierOf(type)]
      // All kinds of text travel alike.
      return parameterTypeOf(oidOf(type)) ?? oidOf(type)
    }
    if (JSON.stringify(actual?.map(shapeOf)) === JSON.stringify(this.columns?.map(shapeOf))) return
    throw new PgError('0A000', 'cached plan must not change result type', { routine: 'RevalidateCachedQuery' })
  }
}

function declaredType(oid: number, index: number): Type | undefined {
  const type = parameterTypeOf(oid)
  if (type || UNSPECIFIED.includes(oid)) return type
  throw new PgError('0A000', `Parameter $${index + 1} is of the type with OID ${oid}, which is not supported`)
}
