/** What each comparison in a path's filter means, given a number whose sign tells the order of its operands. */
export const COMPARISONS: Readonly<Record<string, (order: number) => boolean>> = {
  '==': (order) => order === 0,
  '!=': (order) => order !== 0,
  '<>': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
}

export const COMPARISON = /^(?:[=!<>]=|<>|[<>])/
