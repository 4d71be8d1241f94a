import { InvalidArgumentError } from 'commander'

const UNITS = ['B', 'KB', 'MB', 'GB', 'TB']

/** As in Presto, a kilobyte is 1024 bytes. */
export function parseSize(text: string): number {
  if (text === '0') return 0
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([a-z]+)$/i.exec(text) ?? []
  const power = UNITS.indexOf(unit.toUpperCase().replace(/^([KMGT])(IB)?$/, '$1B'))
  if (power < 0) throw new InvalidArgumentError('Write a size such as 256MB or 1.5GB.')
  return Math.floor(Number(amount) * 1024 ** power)
}

export function formatSize(bytes: number): string {
  const power = Math.max(
    0,
    UNITS.findLastIndex((_, power) => bytes >= 1024 ** power),
  )
  return `${Number((bytes / 1024 ** power).toFixed(1))}${UNITS[power]}`
}

export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text)
    throw new InvalidArgumentError(`Write a whole number from ${min} to ${max}.`)
  }
}
