import v8 from 'node:v8'
import { Worker } from 'node:worker_threads'
import { SqlError } from '../../errors/index.js'
import { sharedInts, type Arena } from '../../vector/index.js'
import { RELIEF, type Command, type Reply, type Request, type WorkerData } from '../worker/messages.js'

export type Answer = Exclude<Reply, { needsBytes: number }>

export interface PoolOptions extends Omit<WorkerData, 'relief' | 'memory' | 'index'> {
  readonly arena: Arena
  /** Frees memory for a worker that has run out, and says whether there was any to free. */
  relieve(bytes: number): boolean
}

/** One worker thread. Once it has died it refuses every call, since the tasks that it held are gone. */
export class WorkerHandle {
  readonly #thread: Worker
  readonly #waiting = new Map<number, (answer: Answer) => void>()
  #nextId = 0
  #death: SqlError | undefined

  constructor({ arena, relieve, ...shared }: PoolOptions, index: number) {
    const workerData: WorkerData = { ...shared, index, memory: arena.memory, relief: sharedInts(1) }
    // A spill file must outlive a crash of its writer, or its number could be reused while others still read it.
    const options = { workerData, trackUnmanagedFds: false }
    const thread = (this.#thread = new Worker(new URL('../worker/main.js', import.meta.url), options))
    const { threadId } = thread
    thread.on('message', (reply: Reply) => {
      if ('id' in reply) return this.#answer(reply)
      Atomics.store(workerData.relief, 0, relieve(reply.needsBytes) ? RELIEF.given : RELIEF.refused)
      Atomics.notify(workerData.relief, 0)
    })
    let cause = 'it was stopped'
    thread.on('error', (error) => (cause = error.message))
    thread.on('exit', () => {
      arena.forgetThread(threadId)
      const death = (this.#death = new SqlError('GENERIC_INTERNAL_ERROR', `A worker thread died: ${cause}`))
      for (const id of this.#waiting.keys()) this.#answer({ id, result: { error: death.toData() } })
    })
  }

  get isDead(): boolean {
    return this.#death !== undefined
  }

  get load(): number {
    return this.#waiting.size
  }

  call(owner: number, timeZone: string, command: Command): Promise<Answer> {
    if (this.#death) return Promise.reject(this.#death)
    const id = this.#nextId++
    return new Promise((resolve) => {
      this.#send({ id, owner, timeZone, command })
      this.#waiting.set(id, resolve)
    })
  }

  forget(owner: number): void {
    this.#send({ forget: owner })
  }

  async stop(): Promise<void> {
    await this.#thread.terminate()
  }

  #send(request: Request): void {
    this.#thread.postMessage(request)
  }

  #answer(answer: Answer): void {
    this.#waiting.get(answer.id)?.(answer)
    this.#waiting.delete(answer.id)
  }
}

export class WorkerPool {
  #workers: WorkerHandle[]

  constructor(private readonly options: PoolOptions) {
    // A worker's heap is tiny beside the buffers that codecs leave behind, which count towards its limit. At V8's own
    // rate of growth they set off a full collection every 50 ms, for a quarter of the time of a scan.
    v8.setFlagsFromString('--heap-growing-percent=600')
    this.#workers = Array.from({ length: options.settings.threads }, (_, i) => new WorkerHandle(options, i))
  }

  /** Every worker, the least busy first. One that has died is replaced. */
  available(): WorkerHandle[] {
    this.#workers = this.#workers.map((worker, i) => (worker.isDead ? new WorkerHandle(this.options, i) : worker))
    return this.#workers.toSorted((a, b) => a.load - b.load)
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.splice(0).map((worker) => worker.stop()))
  }
}
