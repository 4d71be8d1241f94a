// Lets `npm start` and `npm test` run on a fresh clone, or on one that has just been updated.
import { execSync } from 'node:child_process'
import { rmSync, statSync } from 'node:fs'

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0

// The compiler leaves the output of deleted files, whose tests and suites would still run.
rmSync('dist', { recursive: true, force: true })

// Installing also builds.
const isInstalled = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json')
execSync(isInstalled ? 'npm run -s build' : 'npm ci --include=dev', { stdio: 'inherit' })
