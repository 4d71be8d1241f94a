import { ERROR_CODES, type SqlError } from '../../src/errors/index.js'
import type { Progress } from '../../src/session/index.js'
import type { Flavor } from './client.js'

export type QueryState = 'QUEUED' | 'PLANNING' | 'RUNNING' | 'FINISHED' | 'FAILED'

const NOT_STARTED: Progress = { totalParts: 0, completedParts: 0, scannedRows: 0, spilledBytes: 0 }

/** Clients require every one of these keys, so what we do not measure is zero. */
export function describeStats(state: QueryState, elapsedMillis: number, progress: Progress = NOT_STARTED): object {
  const { totalParts, completedParts, scannedRows, spilledBytes } = progress
  const runningPercentage = state === 'RUNNING' && totalParts > 0 ? (100 * completedParts) / totalParts : undefined
  return {
    state,
    queued: state === 'QUEUED',
    scheduled: progress !== NOT_STARTED,
    progressPercentage: state === 'FINISHED' ? 100 : runningPercentage,
    nodes: 1,
    totalSplits: totalParts,
    queuedSplits: 0,
    runningSplits: state === 'RUNNING' ? totalParts - completedParts : 0,
    completedSplits: completedParts,
    cpuTimeMillis: 0,
    wallTimeMillis: elapsedMillis,
    queuedTimeMillis: 0,
    elapsedTimeMillis: elapsedMillis,
    processedRows: scannedRows,
    processedBytes: 0,
    peakMemoryBytes: 0,
    spilledBytes,
  }
}

/** Java clients rebuild an exception from `failureInfo`, and name it after this. */
const EXCEPTION_CLASSES: Record<Flavor, string> = {
  presto: 'com.facebook.presto.spi.PrestoException',
  trino: 'io.trino.spi.TrinoException',
}

export function describeError({ code, message: text, position }: SqlError, flavor: Flavor): object {
  const [errorCode, errorType] = ERROR_CODES[code]
  const message = position ? `line ${position.line}:${position.column}: ${text}` : text
  const errorLocation = position && { lineNumber: position.line, columnNumber: position.column }
  const failureInfo = { type: EXCEPTION_CLASSES[flavor], message, suppressed: [], stack: [], errorLocation }
  return { message, errorCode, errorName: code, errorType, errorLocation, failureInfo }
}
