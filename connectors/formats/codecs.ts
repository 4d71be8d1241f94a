import { brotliDecompressSync, constants, gunzipSync } from 'node:zlib'
import { bytesOf, Cursor, viewOf } from './cursor.js'
import { damaged, parsing, unsupported } from './fault.js'

/** `size` is what the file says the result will be. A codec that allocates it up front first sees if it can be true. */
type Decompressor = (input: Uint8Array, size: number) => Uint8Array

/** Hundreds of times what writers aim for. */
export const MAX_BLOCK_SIZE = 2 ** 29

const zlibOptions = (size: number) => ({
  maxOutputLength: size,
  chunkSize: Math.min(size + constants.Z_MIN_CHUNK, 2 ** 21),
})

const LOADERS = {
  gzip: async () => (input, size) => gunzipSync(input, zlibOptions(size)),

  brotli: async () => (input, size) => brotliDecompressSync(input, zlibOptions(size)),

  async snappy() {
    const { uncompressSync } = await import('snappy')
    // The library's own buffers are freed only when the event loop turns, which a busy worker's does not.
    const options = { copyOutputData: true }
    return (input, size) => {
      checkRatio(input, size, 22)
      if (new Cursor(input).varint() !== size) throw wrongSize()
      return uncompressSync(input, options) as Buffer
    }
  },

  async zstd() {
    const decoder = new (await import('zstddec')).ZSTDDecoder()
    await decoder.init()
    return (input, size) => {
      checkRatio(input, size, 2 ** 15)
      return decoder.decode(input, size)
    }
  },

  lz4: loadLz4,

  async 'hadoop-lz4'() {
    const lz4 = await loadLz4()
    return (input, size) => {
      const blocks = hadoopBlocks(input, size)
      // Early versions of Arrow gave this codec's name to bare blocks.
      return blocks ? Buffer.concat(blocks.map((block) => lz4(block.input, block.size))) : lz4(input, size)
    }
  },
} satisfies Record<string, () => Promise<Decompressor>>

export type Codec = keyof typeof LOADERS

async function loadLz4(): Promise<Decompressor> {
  const { uncompressSync } = await import('lz4-napi')
  return (input, size) => {
    checkRatio(input, size, 255)
    const sized = Buffer.allocUnsafe(4 + input.length)
    sized.set(input, sized.writeUInt32LE(size))
    return uncompressSync(sized)
  }
}

/** Hadoop puts both of its sizes before each block. Undefined if they do not add up. */
function hadoopBlocks(input: Uint8Array, size: number) {
  const view = viewOf(input)
  const blocks = []
  let at = 0
  while (at + 8 <= input.length) {
    const end = at + 8 + view.getUint32(at + 4)
    blocks.push({ size: view.getUint32(at), input: input.subarray(at + 8, end) })
    size -= view.getUint32(at)
    at = end
  }
  return at === input.length && size === 0 ? blocks : undefined
}

const wrongSize = () => damaged('compressed data is not of its stated size')

function checkRatio(input: Uint8Array, size: number, highestPossible: number): void {
  if (size > input.length * highestPossible) throw wrongSize()
}

const loaded = new Map<Codec, Decompressor>()

/** Readies a codec on this thread, so that no thread pays for one that it does not meet. */
export async function loadCodec(codec: Codec): Promise<void> {
  if (!loaded.has(codec)) loaded.set(codec, await LOADERS[codec]())
}

/** Gives exactly `size` bytes, which the caller may keep. */
export function decompress(codec: Codec, input: Uint8Array, size: number): Uint8Array {
  const decompressor = loaded.get(codec)
  if (!decompressor) throw new Error(`The codec ${codec} has not been loaded`)
  if (size === 0) return new Uint8Array(0)
  if (size > MAX_BLOCK_SIZE) throw unsupported(`a compressed block of ${size} bytes`)
  const output = parsing(`${codec} data`, () => decompressor(input, size))
  if (output.length !== size) throw wrongSize()
  return bytesOf(output)
}
