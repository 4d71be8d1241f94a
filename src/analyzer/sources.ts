import { SqlError } from '../errors/index.js'
import type { Table } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { childNodes, MAX_DEPTH, tooDeep } from '../sql/index.js'
import { tableName, type TableName } from './catalog-names.js'
import { locate, type AnalyzerContext } from './context.js'
import type { Dialect } from './dialects/index.js'

/** What a name in FROM stands for. */
export type Source = { readonly kind: 'stored'; readonly name: TableName; readonly table: Table } | NamedSource

/** A WITH query. Inside its own definition, a recursive one is `itself`. */
type NamedSource =
  | { readonly kind: 'named'; readonly definition: ast.NamedQuery }
  | { readonly kind: 'itself'; readonly definition: ast.NamedQuery }

/** The size of a tree once each WITH query is written out where it is used, as it will be in the plan. */
interface Extent {
  readonly depth: number
  readonly nodes: number
  /** Those of one SELECT sit side by side in the tree, but on top of each other in the plan. */
  readonly subqueries: number
}
type Visible = ReadonlyMap<string, { readonly source: NamedSource; readonly extent: Extent }>

const LEAF: Extent = { depth: 1, nodes: 1, subqueries: 0 }

const SUBQUERY_KINDS: readonly ast.Node['kind'][] = ['subquery', 'exists', 'quantified']

/** Twenty WITH queries that each use the one before twice would otherwise plan a million scans. */
const MAX_EXPANDED_NODES = 1_000_000

/** Binds each table name to a WITH query or a stored table. The tables load side by side. */
export async function loadSources(
  query: ast.Query,
  context: AnalyzerContext,
  dialect: Dialect,
): Promise<Map<ast.TableReference, Source>> {
  const sources = new Map<ast.TableReference, Source>()
  const stored = new Map<ast.TableReference, TableName>()
  bindNames(query, dialect, (reference, source) => {
    if (source) sources.set(reference, source)
    else stored.set(reference, tableName(reference.name, context, reference.position))
  })

  const loads = [...stored].map(async ([reference, name]) => {
    const table = await context.getTable(name).catch((error) => Promise.reject(locate(error, reference.position)))
    sources.set(reference, { kind: 'stored', name, table })
  })
  // Of several failures, report the first in the text rather than the quickest.
  await Promise.allSettled(loads)
  await Promise.all(loads)
  return sources
}

function bindNames(
  root: ast.Query,
  dialect: Dialect,
  bind: (reference: ast.TableReference, source?: NamedSource) => void,
): void {
  const visit = (node: ast.Node, visible: Visible): Extent => {
    if (node.kind === 'table') {
      const named = node.name.length === 1 ? visible.get(dialect.name(node.name[0]).key) : undefined
      bind(node, named?.source)
      return named?.extent ?? LEAF
    }
    if (node.kind === 'query' && node.with) return visit({ ...node, with: undefined }, define(node.with, visible))
    let [depth, nodes, subqueries] = [1, 1, Number(SUBQUERY_KINDS.includes(node.kind))]
    for (const child of childNodes(node)) {
      const extent = visit(child, visible)
      depth = Math.max(depth, extent.depth + 1)
      nodes += extent.nodes
      subqueries += extent.subqueries
    }
    if (node.kind === 'select' || node.kind === 'query') [depth, subqueries] = [depth + subqueries, 0]
    if (depth > MAX_DEPTH) throw tooDeep(node.position)
    if (nodes > MAX_EXPANDED_NODES) throw new SqlError('QUERY_TEXT_TOO_LARGE', 'Query is too complex', node.position)
    return { depth, nodes, subqueries }
  }

  const define = (clause: ast.With, outer: Visible): Visible => {
    const visible = new Map(outer)
    for (const definition of clause.queries) {
      const { key, text } = dialect.name(definition.name)
      if (visible.get(key) !== outer.get(key)) {
        const message = `WITH query name '${text}' specified more than once`
        throw new SqlError('DUPLICATE_NAMED_QUERY', message, definition.name.position)
      }
      if (clause.recursive) visible.set(key, { source: { kind: 'itself', definition }, extent: LEAF })
      visible.set(key, { source: { kind: 'named', definition }, extent: visit(definition.query, visible) })
    }
    return visible
  }

  visit(root, new Map())
}
