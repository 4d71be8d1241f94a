import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import { serialize } from 'pg-protocol'
import type * as messages from 'pg-protocol/dist/messages.js'
import { Parser } from 'pg-protocol/dist/parser.js'

/** Sends whatever it is told to, and gives each answer as one line of a transcript. */
export class RawClient {
  key?: messages.BackendKeyDataMessage
  private readonly lines: string[] = []
  private wake?: () => void

  constructor(readonly socket: Socket) {
    const parser = new Parser()
    const push = (line: string) => {
      this.lines.push(line)
      this.wake?.()
    }
    socket.on('data', (chunk) =>
      parser.parse(chunk, (message) => {
        if (message.name === 'backendKeyData') this.key = message as messages.BackendKeyDataMessage
        push([message.name, ...detailsOf(message)].join(' '))
      }),
    )
    socket.on('error', () => socket.destroy()).on('close', () => push('closed'))
  }

  static async connect(port: number): Promise<RawClient> {
    const socket = connect(port, '127.0.0.1')
    await once(socket, 'connect')
    return new RawClient(socket)
  }

  /** Connected and past start-up. */
  static async open(port: number): Promise<RawClient> {
    const client = await RawClient.connect(port)
    await client.exchange(serialize.startup({ user: 'tester', database: 'lake' }))
    return client
  }

  async next(): Promise<string> {
    while (this.lines.length === 0) await new Promise<void>((resolve) => (this.wake = resolve))
    return this.lines.shift()!
  }

  /** The answers up to ReadyForQuery, or to the end of the connection. */
  async exchange(...sent: Buffer[]): Promise<string[]> {
    if (sent.length > 0) this.socket.write(Buffer.concat(sent))
    const answers = [await this.next()]
    while (!/^(readyForQuery|closed)/.test(answers.at(-1)!)) answers.push(await this.next())
    return answers
  }
}

function detailsOf(message: messages.BackendMessage): unknown[] {
  switch (message.name) {
    case 'rowDescription':
      return (message as messages.RowDescriptionMessage).fields.map(({ name, dataTypeID, dataTypeModifier, format }) =>
        [name, dataTypeID, dataTypeModifier, format].filter((part) => part !== -1 && part !== 'text').join(':'),
      )
    case 'parameterDescription':
      return (message as messages.ParameterDescriptionMessage).dataTypeIDs
    case 'parameterStatus': {
      const { parameterName, parameterValue } = message as messages.ParameterStatusMessage
      return [`${parameterName}=${parameterValue}`]
    }
    case 'dataRow':
      return [JSON.stringify((message as messages.DataRowMessage).fields)]
    case 'commandComplete':
      return [(message as messages.CommandCompleteMessage).text]
    case 'readyForQuery':
      return [(message as messages.ReadyForQueryMessage).status]
    case 'error': {
      const { severity, code, position } = message as messages.DatabaseError
      return [severity, code, ...(position ? ['at', position] : [])]
    }
    default:
      return []
  }
}
