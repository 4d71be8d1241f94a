import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { sync } from './sync.js'

const FORMAT_VERSION = 1

/**
 * JSON on disk that survives a crash at any moment.
 *
 *     root.json            the format version, and a root that names every live record
 *     records/<id>.json    written once and never changed
 *
 * Renaming a new root into place is the only commit, so any number of records change together or not at all. Files are
 * named by random ids and never after what a user typed. One process owns the folder and makes one change at a time.
 */
export class RecordStore<Root, Item> {
  private readonly items = new Map<string, Item>()
  private readonly rootFile: string
  private readonly recordFolder: string
  private current: Root

  private constructor(
    private readonly folder: string,
    initial: Root,
    private readonly idsIn: (root: Root) => string[],
  ) {
    this.rootFile = path.join(folder, 'root.json')
    this.recordFolder = path.join(folder, 'records')
    this.current = initial
  }

  static async open<Root, Item>(folder: string, initial: Root, idsIn: (root: Root) => string[]) {
    const store = new RecordStore<Root, Item>(folder, initial, idsIn)
    await (fs.existsSync(store.rootFile) ? store.recover() : store.initialize())
    return store
  }

  get root(): Root {
    return this.current
  }

  /** Synchronous, so that no commit can delete the record between finding its id in the root and reading it. */
  get(id: string): Item {
    if (!this.items.has(id)) this.items.set(id, readJson(this.fileOf(id)) as Item)
    return this.items.get(id)!
  }

  /** Stores a record, which counts only once a committed root names the id. */
  async add(item: Item): Promise<string> {
    const id = randomUUID()
    await writeJson(this.fileOf(id), item)
    await sync(this.recordFolder)
    return id
  }

  async commit(root: Root): Promise<void> {
    const draft = `${this.rootFile}.draft`
    await writeJson(draft, { formatVersion: FORMAT_VERSION, root })
    await fs.promises.rename(draft, this.rootFile)
    const before = this.idsIn(this.current)
    this.current = root
    await sync(this.folder)
    await this.discardDead(before)
  }

  private async initialize(): Promise<void> {
    await fs.promises.mkdir(this.recordFolder, { recursive: true })
    if (fs.readdirSync(this.recordFolder).length > 0) throw new Error(`${this.rootFile} is missing`)
    await this.commit(this.current)
    await sync(path.dirname(this.folder))
  }

  private async recover(): Promise<void> {
    const { formatVersion, root } = Object(readJson(this.rootFile)) as { formatVersion?: number; root?: Root }
    if (formatVersion !== undefined && formatVersion > FORMAT_VERSION) {
      throw new Error(
        `${this.rootFile} has format version ${formatVersion}, and this Lakewire reads up to ${FORMAT_VERSION}: ` +
          'use a newer Lakewire',
      )
    }
    if (formatVersion !== FORMAT_VERSION || !root) throw new Error(`${this.rootFile} is damaged`)
    this.current = root
    // Copying tools may leave an empty folder out.
    await fs.promises.mkdir(this.recordFolder, { recursive: true })
    const files = fs.readdirSync(this.recordFolder).filter((name) => name.endsWith('.json'))
    await this.discardDead(files.map((name) => path.basename(name, '.json')))
  }

  private async discardDead(ids: readonly string[]): Promise<void> {
    const live = new Set(this.idsIn(this.current))
    for (const id of ids.filter((id) => !live.has(id))) {
      this.items.delete(id)
      await fs.promises.rm(this.fileOf(id), { force: true })
    }
  }

  private fileOf(id: string): string {
    return path.join(this.recordFolder, `${id}.json`)
  }
}

function readJson(file: string): unknown {
  const text = fs.readFileSync(file, 'utf8')
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new Error(`${file} is damaged`, { cause: error })
  }
}

const writeJson = (file: string, value: unknown) => fs.promises.writeFile(file, JSON.stringify(value), { flush: true })
