import { notSupported } from '../errors/index.js'
import type { ParsedRegexp } from './regexp-parser.js'
import type { RegexpSyntax } from './regexp-scanner.js'
import { anyCaseOf, escapePoint } from './regexp-sets.js'
import { certainGroups, invalidPattern, nodesOf, widthOf, type RegexpNode } from './regexp-tree.js'

export interface Translation {
  readonly source: string
  readonly flags: string
  /** For each group, its number in JavaScript's expression, which has groups of its own besides. */
  readonly slots: readonly number[]
  /** Groups that a repetition may pass by. JavaScript then forgets what they caught in an earlier turn. */
  readonly forgetful: ReadonlySet<number>
  /** Groups in a repetition whose last turn may match nothing, which JavaScript does not take. */
  readonly unreadable: ReadonlySet<number>
}

type Repeat = RegexpNode & { kind: 'repeat' }

/** Writes a tree as JavaScript's source. */
export function translate({ root, groupCount, isSticky }: ParsedRegexp, syntax: RegexpSyntax): Translation {
  const slots = [0]
  const forgetful = new Set<number>()
  const unreadable = new Set<number>()
  let slotCount = 0

  /** `matched` are the groups that are sure to have matched by the time the node is tried. */
  function write(node: RegexpNode, matched: ReadonlySet<number>, isBehind: boolean): string {
    const inner = (child: RegexpNode) => write(child, matched, isBehind)
    switch (node.kind) {
      case 'set':
      case 'anchor':
        return node.source
      case 'character':
        if (!node.ignoreCase) return escapePoint(node.character.codePointAt(0)!)
        return node.character === 'ß' && syntax === 'java' ? sharpS() : anyCaseOf(node.character)
      case 'sequence':
        return writeSequence(node.parts, new Set(matched), isBehind)
      case 'choice': {
        const sources = node.parts.map(inner)
        if (syntax === 'postgres') refuseShadowed(sources)
        return `(?:${sources.join('|')})`
      }
      case 'capture':
        slots[node.group] = ++slotCount
        return `(${inner(node.body)})`
      case 'atomic': {
        // What looks behind has a fixed length, and so nothing to give back.
        if (isBehind) return inner(node.body)
        // JavaScript never backtracks into a look-ahead, so that finds the text and a reference takes it.
        const slot = ++slotCount
        return `(?:(?=(${inner(node.body)}))\\${slot})`
      }
      case 'look':
        return `(?${node.behind ? '<' : ''}${node.negated ? '!' : '='}${write(node.body, matched, node.behind)})`
      case 'repeat':
        if (node.max > 1) reviewLoop(node)
        return writeRepeat(node, inner(node.body))
      case 'reference':
        if (node.group > groupCount) throw invalidPattern('invalid backref number/name')
        // Such a reference fails in Java, but matches nothing, successfully, in JavaScript.
        if (!matched.has(node.group)) throw notSupported('A back reference to a group that may not have matched')
        return `(?:\\${slots[node.group]})`
    }
  }

  /** Java ends a loop with a turn that matches nothing, while JavaScript rejects that turn and tries another way. */
  function reviewLoop({ body, min, max, lazy }: Repeat): void {
    const parts = nodesOf(body)
    const mayTurnEmpty = min < max && widthOf(body)[0] === 0
    if (mayTurnEmpty && !lazy && parts.some(prefersNothing)) {
      throw notSupported('A repetition of something that would rather match nothing')
    }
    const certain = certainGroups(body)
    for (const part of parts) {
      if (part.kind !== 'capture') continue
      if (mayTurnEmpty) unreadable.add(part.group)
      else if (!certain.includes(part.group)) forgetful.add(part.group)
    }
  }

  function writeSequence(parts: readonly RegexpNode[], matched: Set<number>, isBehind: boolean): string {
    let source = ''
    for (let i = 0; i < parts.length; i++) {
      if (syntax === 'java' && isCaselessS(parts[i]) && isCaselessS(parts[i + 1])) {
        source += sharpS()
        i++
        continue
      }
      source += write(parts[i], matched, isBehind)
      for (const group of certainGroups(parts[i])) matched.add(group)
    }
    return source
  }

  const source = write(root, new Set(), false)
  return { source, slots, forgetful, unreadable, flags: `gu${isSticky ? 'y' : ''}${needsCaseFlag(root) ? 'i' : ''}` }
}

const prefersNothing = (node: RegexpNode) =>
  node.kind === 'choice'
    ? node.parts.slice(0, -1).some((part) => widthOf(part)[0] === 0)
    : node.kind === 'repeat' && node.lazy && node.min === 0

const isCaselessS = (node?: RegexpNode) => node?.kind === 'character' && node.ignoreCase && /s/i.test(node.character)

/** The one letter in common use whose other case is two. */
const sharpS = () => `(?:${anyCaseOf('s').repeat(2)}|${anyCaseOf('ß')})`

function writeRepeat({ min, max, lazy, body }: Repeat, source: string): string {
  // JavaScript rejects an optional turn that matches nothing, and with it what its groups caught.
  if (min === 0 && max === 1 && widthOf(body)[0] === 0) return lazy ? `(?:|${source})` : `(?:${source}|)`
  return `(?:${source}){${min},${max === Infinity ? '' : max}}${lazy ? '?' : ''}`
}

/** Letters are spelt out in each case, but only the flag makes a reference ignore case, and it holds throughout. */
function needsCaseFlag(root: RegexpNode): boolean {
  const nodes = nodesOf(root)
  if (!nodes.some((node) => node.kind === 'reference' && node.ignoreCase)) return false
  if (nodes.every((node) => !('ignoreCase' in node) || node.ignoreCase)) return true
  throw notSupported('A back reference that ignores case, in a regular expression that elsewhere does not,')
}

/** Postgres takes the alternative that matches most, and JavaScript the first. */
function refuseShadowed(sources: readonly string[]): void {
  const shadows = (source: string, i: number) =>
    sources.slice(i + 1).some((later) => later !== source && later.startsWith(source))
  if (sources.some(shadows)) throw notSupported('An alternative that extends an earlier one (put the longer first)')
}
