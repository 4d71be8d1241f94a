import type { GlueClientConfig } from '@aws-sdk/client-glue'

// It warns that its later versions drop Node 20, which is nothing a user of this one has to act on.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true'

/** Presto's number. A request that waits for a connection uses up its time to connect. */
const MAX_CONNECTIONS = 500

/** How to reach one AWS service. What is left out, the SDK finds by its own rules. */
export interface AwsService {
  readonly region?: string
  readonly endpoint?: string
  readonly keys?: { readonly accessKeyId: string; readonly secretAccessKey: string }
  readonly useInstanceCredentials?: boolean
  readonly role?: AwsRole
  readonly attempts: number
  /** In milliseconds. */
  readonly connectTimeout: number
  readonly idleTimeout: number
}

export interface AwsRole {
  readonly arn: string
  readonly sessionName: string
  readonly externalId?: string
  readonly stsEndpoint?: string
  readonly stsRegion?: string
}

/** What S3 and Glue both need: the settings of a client, and a safe way to word its errors. */
export function awsAccess(service: AwsService) {
  return {
    clientConfig: async () => ({
      ...transportOf(service),
      region: service.region,
      endpoint: service.endpoint,
      credentials: await credentialsOf(service),
    }),
    explain: (error: unknown) => explain(error, service),
  }
}

function transportOf({ attempts, connectTimeout, idleTimeout }: AwsService) {
  const agent = { keepAlive: true, maxSockets: MAX_CONNECTIONS }
  const timeouts = { connectionTimeout: connectTimeout, socketTimeout: idleTimeout }
  return { maxAttempts: attempts, requestHandler: { ...timeouts, httpAgent: agent, httpsAgent: agent } }
}

async function credentialsOf(service: AwsService): Promise<GlueClientConfig['credentials']> {
  const { role, useInstanceCredentials } = service
  // The SDK writes to the object that it is given.
  const keys = service.keys && { ...service.keys }
  if (!role && !useInstanceCredentials) return keys
  const { fromInstanceMetadata, fromTemporaryCredentials } = await import('@aws-sdk/credential-providers')
  const own = keys ?? (useInstanceCredentials ? fromInstanceMetadata() : undefined)
  if (!role) return own
  return fromTemporaryCredentials({
    masterCredentials: own,
    params: { RoleArn: role.arn, RoleSessionName: role.sessionName, ExternalId: role.externalId },
    clientConfig: { ...transportOf(service), region: role.stsRegion ?? service.region, endpoint: role.stsEndpoint },
  })
}

/** Keeps only the first line: a complaint about a signature goes on to quote the request, session token and all. */
function explain(error: unknown, { keys, role }: AwsService): string {
  const { name, message, code } = error as NodeJS.ErrnoException
  const [firstLine] = (message || code || '').split('\n')
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN } = process.env
  const secrets = [keys?.secretAccessKey, keys?.accessKeyId, role?.externalId]
  const cause = [...secrets, AWS_SECRET_ACCESS_KEY, AWS_ACCESS_KEY_ID, AWS_SESSION_TOKEN].reduce<string>(
    (text, secret) => (secret ? text.replace(wholeWord(secret), '***') : text),
    firstLine,
  )
  return name === 'Error' ? cause : `${name}: ${cause}`
}

/** So that a dummy key such as `test` does not blank out parts of other words. */
const wholeWord = (text: string) => new RegExp(`(?<!\\w)${text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?!\\w)`, 'g')
