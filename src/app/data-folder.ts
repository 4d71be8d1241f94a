import path from 'node:path'

export const lockDirectoryIn = (dataDir: string): string => path.join(dataDir, 'lock')

export const spillDirectoryIn = (dataDir: string): string => path.join(dataDir, 'spill')
