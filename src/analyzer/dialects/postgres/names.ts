import type * as ast from '../../../sql/index.js'
import type { Name } from '../../scope.js'

const UNNAMED = '?column?'

/** The standard's type names that Postgres knows by names of its own. */
const INTERNAL_TYPE_NAMES = new Map(
  Object.entries({
    boolean: 'bool',
    smallint: 'int2',
    int: 'int4',
    integer: 'int4',
    bigint: 'int8',
    real: 'float4',
    float: 'float8',
    'double precision': 'float8',
    dec: 'numeric',
    decimal: 'numeric',
    char: 'bpchar',
    character: 'bpchar',
    'character varying': 'varchar',
    'timestamp without time zone': 'timestamp',
  }),
)

const MAX_NAME_BYTES = 63

/** A long name is shown cut short, but still finds a stored column that has all of it. */
function exactly(key: string): Name {
  return { text: key.slice(0, new TextEncoder().encodeInto(key, new Uint8Array(MAX_NAME_BYTES)).read), key }
}

export const name = ({ value, quoted }: ast.Identifier): Name => exactly(quoted ? value : value.toLowerCase())

export const columnName = (node: ast.Expression): Name => exactly(ownName(node) ?? fallbackName(node) ?? UNNAMED)

/** A name that shows through a cast or a CASE around it. */
function ownName(node: ast.Expression): string | undefined {
  switch (node.kind) {
    case 'name':
      return name(node.parts[node.parts.length - 1]).key
    case 'call': {
      const { key } = name(node.name[node.name.length - 1])
      return key === 'trim' ? 'btrim' : key
    }
    case 'field':
      return name(node.field).key
    case 'sessionValue':
      return node.name
    case 'subscript':
      return ownName(node.base)
    case 'cast':
      return ownName(node.operand)
    case 'case':
      return node.otherwise && ownName(node.otherwise)
    case 'subquery':
      return firstColumnName(node.query)
    case 'array':
    case 'row':
    case 'exists':
    case 'extract':
      return node.kind
  }
}

function fallbackName(node: ast.Expression): string | undefined {
  if (node.kind === 'cast' || node.kind === 'typedLiteral') return typeName(node.type)
  return node.kind === 'case' || node.kind === 'interval' ? node.kind : undefined
}

function typeName(type: ast.TypeNode): string {
  if (type.kind === 'rowType') return 'row'
  const [element] = type.args
  if (type.name === 'array' && typeof element === 'object') return typeName(element)
  return INTERNAL_TYPE_NAMES.get(type.name) ?? type.name
}

function firstColumnName(body: ast.QueryBody): string | undefined {
  if (body.kind === 'query') return firstColumnName(body.body)
  if (body.kind === 'setOperation') return firstColumnName(body.operands[0])
  if (body.kind === 'values') return 'column1'
  const [item] = body.items
  return item.kind === 'star' ? undefined : (item.alias ? name(item.alias) : columnName(item.expression)).key
}
