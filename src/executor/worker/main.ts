import { parentPort, workerData } from 'node:worker_threads'
import { SqlError } from '../../errors/index.js'
import { Arena } from '../../vector/index.js'
import { buildJoinTable } from '../operators/join/table.js'
import { Workspace } from '../workspace.js'
import { RELIEF, type Command, type Outcome, type Reply, type Request, type WorkerData } from './messages.js'
import { Task } from './task.js'

/** A worker thread: it takes requests in the order they come, from all queries. */

const port = parentPort!
const { memory, settings, index, relief, cancelled } = workerData as WorkerData

// Pages are copied, not transferred: once a thread has detached any buffer, V8 checks for that in all of its loops.
const reply = (message: Reply) => port.postMessage(message)

// The cache is the main thread's, and that thread never blocks, so waiting for it is safe.
const arena = new Arena(memory, (needsBytes) => {
  Atomics.store(relief, 0, RELIEF.pending)
  reply({ needsBytes })
  Atomics.wait(relief, 0, RELIEF.pending)
  return Atomics.load(relief, 0) === RELIEF.given
})

interface QueryState {
  readonly space: Workspace
  readonly tasks: Map<number, Task>
}

const queries = new Map<number, QueryState>()

async function perform({ space, tasks }: QueryState, command: Command): Promise<Outcome> {
  if (command.kind === 'buildTable')
    return { status: 'done', table: buildJoinTable(space, command.join, command.chunks) }
  if (command.kind === 'run' && command.pipeline) tasks.set(command.task, await Task.open(space, command.pipeline))
  const task = tasks.get(command.task)!
  if (command.kind === 'run') await task.start(command.morsel)
  if (command.kind === 'finish') task.startFinishing()
  const outcome = task.takeTurn(() => Atomics.load(cancelled, space.owner) !== 0)
  if (task.isFinishing && outcome.status === 'done') {
    task.close()
    tasks.delete(command.task)
  }
  return outcome
}

async function handle(request: Request): Promise<void> {
  if ('forget' in request) {
    queries.get(request.forget)?.tasks.forEach((task) => task.close())
    queries.delete(request.forget)
    return
  }
  const { id, owner, timeZone, command } = request
  const query = queries.get(owner) ?? {
    space: new Workspace(arena, owner, settings, index, timeZone),
    tasks: new Map(),
  }
  queries.set(owner, query)
  const began = performance.now()
  const result = await perform(query, command).catch((error) => ({ error: SqlError.from(error).toData() }))
  const { file, fileLength } = query.space
  const spill = file === undefined ? undefined : { file, length: fileLength }
  reply({ id, result, milliseconds: performance.now() - began, spill })
}

port.on('message', handle)
