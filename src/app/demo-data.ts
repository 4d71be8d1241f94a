import { parquetWriteBuffer } from 'hyparquet-writer'
import fs from 'node:fs/promises'
import path from 'node:path'

const words = (text: string) => text.trim().split(/\s+/)

const STATES = words(`
  AK AL AR AZ CA CO CT DE FL GA HI IA ID IL IN KS KY LA MA MD ME MI MN MO MS
  MT NC ND NE NH NJ NM NV NY OH OK OR PA RI SC SD TN TX UT VA VT WA WI WV WY`)
const NAMES = {
  F: words(`Ada Alice Amara Ava Camila Chloe Clara Elena Emma Grace Hana Iris Ivy Leila Lucy Maya Mia Nora Olivia Zoe`),
  M: words(`Adam Amir Ben Daniel Diego Eli Ethan Felix Henry Hugo Ivan Jack Kai Leo Liam Mateo Noah Omar Owen Theo`),
}
const YEARS = Array.from({ length: 50 }, (_, i) => 1975 + i)

/** Park and Miller's generator, with a fixed seed so that every server makes the same numbers. */
function seededRandom(): () => number {
  let state = 20_240_229
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

/** Each name comes into fashion and goes out again; states differ in size, and every count has some noise. */
export async function writeNames(folder: string): Promise<void> {
  const random = seededRandom()
  const fashions = Object.entries(NAMES).flatMap(([sex, names]) =>
    names.map((name) => ({ name, sex, peak: 1965 + 70 * random(), span: 6 + 18 * random(), height: 0.2 + random() })),
  )
  const national = fashions.flatMap(({ name, sex, peak, span, height }) =>
    YEARS.map((year) => ({ name, sex, year, share: height / (1 + ((year - peak) / span) ** 2) })),
  )

  for (const state of STATES) {
    const size = 100 + 4000 * random() * random()
    const births = national.map(({ share }) => 5 + Math.round(size * share * (0.85 + 0.3 * random())))
    const file = parquetWriteBuffer({
      columnData: [
        { name: 'name', type: 'STRING', data: national.map(({ name }) => name) },
        { name: 'sex', type: 'STRING', data: national.map(({ sex }) => sex) },
        { name: 'year', type: 'INT32', data: national.map(({ year }) => year) },
        { name: 'births', type: 'INT32', data: births },
      ],
    })
    const partition = path.join(folder, `state=${state}`)
    await fs.mkdir(partition, { recursive: true })
    await fs.writeFile(path.join(partition, 'names.parquet'), new Uint8Array(file), { flush: true })
  }
}
