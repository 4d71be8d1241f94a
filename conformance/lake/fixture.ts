import { after, before } from 'mocha'
import { type Aws, REFUSED_CREDENTIALS, startAws } from '../peers/aws.js'
import { type Lakewire, startLakewire } from '../peers/lakewire.js'
import { ORDERS_TABLE } from './orders.js'
import { glueCatalog, publish } from './publish.js'

export const CATALOG = 'company'
export const SCHEMA = 'sales'

export interface GlueLake {
  aws: Aws
  server: Lakewire
}

/**
 * Gives the enclosing suite a server with `company.sales.orders` on Glue and S3. The catalogs `refused_by_glue` and
 * `refused_by_s3` are the same lake with a wrong key. The fields are set once the suite's tests run.
 */
export function useGlueLake(): Readonly<GlueLake> {
  const lake: Partial<GlueLake> = {}
  before(async () => {
    const aws = (lake.aws = await startAws())
    await publish(aws, SCHEMA, [ORDERS_TABLE])
    const catalogs = {
      [CATALOG]: glueCatalog(aws),
      refused_by_glue: glueCatalog(aws, { glue: REFUSED_CREDENTIALS }),
      refused_by_s3: glueCatalog(aws, { s3: REFUSED_CREDENTIALS }),
    }
    lake.server = await startLakewire({ catalogs })
  })
  after(() => Promise.all([lake.server?.stop(), lake.aws?.stop()]))
  return lake as GlueLake
}
