import { SqlError } from '../errors/index.js'
import type { Plan } from '../planner/index.js'
import type { Column } from '../spi/index.js'
import type * as ast from '../sql/index.js'

export interface Name {
  /** As clients see it. */
  readonly text: string
  /** Two names are the same if their keys are. */
  readonly key: string
}

/** The name that a field of a row has as a column. */
export const fieldName = (text: string | undefined): Name | undefined =>
  text === undefined ? undefined : { text, key: text.toLowerCase() }

/** A column as SQL names it. */
export interface Field {
  readonly column: Column
  readonly name?: Name
  /** The keys of its table's alias, or of its catalog, schema and table. */
  readonly qualifier?: readonly string[]
  /** Neither its bare name nor a bare `*` reaches it. */
  readonly qualifiedOnly?: boolean
}

/** A plan, and those of its columns that SQL can see. */
export interface Relation {
  readonly plan: Plan
  readonly fields: readonly Field[]
}

export interface Use extends ast.Located {
  readonly field: Field
  readonly fromSubquery: boolean
}

/** The columns that an expression can name: its own query's, and failing those, an enclosing query's. */
export class Scope {
  /** Every reference that landed here. They show whether a LATERAL is correlated, and what a GROUP BY leaves out. */
  readonly uses: Use[] = []

  constructor(
    readonly fields: readonly Field[],
    readonly outer?: Scope,
    /** What a subquery reads in place of a column, since its plan is not restated over the groups afterwards. */
    private readonly standIns?: ReadonlyMap<Column, Column>,
  ) {}

  /** `keys` are the column's own, after as much of its qualifier as was written. */
  resolve(keys: readonly string[], reference: ast.Located, fromSubquery = false): Field | undefined {
    const field = findField(this.fields, keys, reference)
    if (!field) return this.outer?.resolve(keys, reference, true)
    return this.use(field, reference, fromSubquery)
  }

  /** The fields of `qualifier.*`, or of `*` if the qualifier is empty. */
  expand(qualifier: readonly string[], reference: ast.Located, fromSubquery = false): Field[] {
    const reached = this.fields.filter((field) => isReachedBy(field, qualifier))
    const fields = reached.map((field) => this.use(field, reference, fromSubquery))
    if (fields.length > 0 || qualifier.length === 0) return fields
    return this.outer?.expand(qualifier, reference, true) ?? []
  }

  provides(column: Column): boolean {
    const isOwn = this.fields.some((field) => field.column === column || this.standIns?.get(field.column) === column)
    return isOwn || (this.outer?.provides(column) ?? false)
  }

  /** Each column as it could be written with a qualifier of this many parts. */
  spellings(qualifierLength: number): string[] {
    const own = this.fields.flatMap(({ name, qualifier = [] }) =>
      name ? [[...qualifier, name.key].slice(-1 - qualifierLength).join('.')] : [],
    )
    return [...own, ...(this.outer?.spellings(qualifierLength) ?? [])]
  }

  private use(field: Field, { position }: ast.Located, fromSubquery: boolean): Field {
    this.uses.push({ field, position, fromSubquery })
    const standIn = fromSubquery ? this.standIns?.get(field.column) : undefined
    return standIn ? { ...field, column: standIn } : field
  }
}

export function findField(
  fields: readonly Field[],
  keys: readonly string[],
  reference: ast.Located,
): Field | undefined {
  const [key, qualifier] = [keys.at(-1), keys.slice(0, -1)]
  const [found, ...others] = fields.filter((field) => field.name?.key === key && isReachedBy(field, qualifier))
  if (others.some(({ column }) => column !== found.column)) {
    throw new SqlError('AMBIGUOUS_NAME', `Column '${keys.join('.')}' is ambiguous`, reference.position)
  }
  return found
}

function isReachedBy({ qualifier = [], qualifiedOnly }: Field, written: readonly string[]): boolean {
  if (written.length === 0) return !qualifiedOnly
  return written.every((key, index) => key === qualifier.at(index - written.length))
}
