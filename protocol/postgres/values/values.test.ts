import { expect } from 'chai'
import * as t from '../../../src/types/index.js'
import { daysFromCivil, parseValue, zoneNamed } from '../../../src/values/index.js'
import { batchOf } from '../../../src/vector/index.js'
import { createEncoder } from '../encoder.js'
import { readParameter } from './parameters.js'

const DATA_ROW_HEADER = 11
const NEW_YORK = zoneNamed('America/New_York')

function encode(type, value, binary = false) {
  const encoder = createEncoder([type], { formats: [binary], zoneKey: NEW_YORK.key })
  return Buffer.from(encoder.encode(batchOf([type], [[value]]))).subarray(DATA_ROW_HEADER)
}

const read = (type, text) => readParameter(type, Buffer.from(text), false, NEW_YORK)
const readHex = (type, hex) => readParameter(type, Buffer.from(hex, 'hex'), true, NEW_YORK)

const MICROS = t.timestamp(6)
const MONTHS = t.INTERVAL_YEAR_TO_MONTH
const MILLIS = t.INTERVAL_DAY_TO_SECOND

const parsed = (type, text) => [type, parseValue(type, text, NEW_YORK.name)]

/** Each value with the text and the bytes that PostgreSQL 15 gives for it, in New York. */
// prettier-ignore
const VALUES = [
  [t.BOOLEAN, true, 't', '01'],
  [t.SMALLINT, -32768, '-32768', '8000'],
  [t.INTEGER, 2147483647, '2147483647', '7fffffff'],
  [t.BIGINT, -(2n ** 63n), '-9223372036854775808', '8000000000000000'],
  [t.BIGINT, -5e9, '-5000000000', 'fffffffed5fa0e00'],
  [t.decimal(2, 2), 0, '0.00', '0000000000000002'],
  [t.decimal(5, 5), -1, '-0.00001', '0001fffe4000000503e8'],
  [t.decimal(6, 1), 100000, '10000.0', '00010001000000010001'],
  [t.decimal(8, 3), 12345678, '12345.678', '0003000100000003000109291a7c'],
  [t.decimal(38, 9), 1n - 10n ** 38n, '-99999999999999999999999999999.999999999', '000b0007400000090009270f270f270f270f270f270f270f270f270f2328'],
  [t.REAL, Math.fround(0.1), '0.1', '3dcccccd'],
  [t.REAL, 1e6, '1e+06', '49742400'],
  [t.REAL, 123456, '123456', '47f12000'],
  [t.DOUBLE, 100, '100', '4059000000000000'],
  [t.DOUBLE, -0, '-0', '8000000000000000'],
  [t.DOUBLE, 1e15, '1e+15', '430c6bf526340000'],
  [t.DOUBLE, 1e-5, '1e-05', '3ee4f8b588e368f1'],
  [t.DOUBLE, 0.1 + 0.2, '0.30000000000000004', '3fd3333333333334'],
  [t.DOUBLE, -Infinity, '-Infinity', 'fff0000000000000'],
  [t.DOUBLE, NaN, 'NaN', '7ff8000000000000'],
  [t.VARBINARY, Uint8Array.of(0, 255), '\\x00ff', '00ff'],
  [t.DATE, -1, '1969-12-31', 'ffffd532'],
  [t.DATE, daysFromCivil(-43, 3, 15), '0044-03-15 BC', 'fff49d7b'],
  [t.DATE, daysFromCivil(12345, 1, 1), '12345-01-01', '0039a782'],
  [MICROS, -500_000, '1969-12-31 23:59:59.5', 'fffca2fec4c07ee0'],
  [MICROS, 1577836800e6, '2020-01-01 00:00:00', '00023e0786c26000'],
  [MICROS, -62167183199880000n, '0001-01-01 10:00:00.12 BC', 'ff1fc6457d775cc0'],
  [MONTHS, 14, '1 year 2 mons', '0000000000000000000000000000000e'],
  [MONTHS, -12, '-1 years', '000000000000000000000000fffffff4'],
  [MILLIS, 0, '00:00:00', '00000000000000000000000000000000'],
  [MILLIS, 86_400_000, '1 day', '00000000000000000000000100000000'],
  [MILLIS, -93_600_500, '-1 days -02:00:00.5', 'fffffffe52d116e0ffffffff00000000'],
  [...parsed(t.zonedTimestamp(6), '2020-07-01 12:00:00.5'), '2020-07-01 12:00:00.5-04', '00024c6227228120'],
  [...parsed(t.zonedTimestamp(6), '2020-01-01 00:00:00.000001'), '2020-01-01 00:00:00.000001-05', '00023e0bb7a49401'],
  [...parsed(t.zonedTimestamp(6), '1969-12-31 23:59:59.999999'), '1969-12-31 23:59:59.999999-05', 'fffca302f5aa53ff'],
  [...parsed(t.time(6), '23:59:59.25'), '23:59:59.25', '000000141dcbee50'],
  [...parsed(t.zonedTime(6), '01:02:03+05:30'), '01:02:03+05:30', '00000000dde878c0ffffb2a8'],
  [...parsed(t.zonedTime(6), '23:00:00-08:00'), '23:00:00-08', '000000134743bc0000007080'],
  [...parsed(t.JSON_TYPE, '{"a":[1]}'), '{"a":[1]}', '7b2261223a5b315d7d'],
  [...parsed(t.UUID, '12151fd2-7586-11e9-8f9e-2a86e4085a59'), '12151fd2-7586-11e9-8f9e-2a86e4085a59', '12151fd2758611e98f9e2a86e4085a59'],
  [...parsed(t.IPADDRESS, '10.0.0.1'), '10.0.0.1', '022000040a000001'],
  [...parsed(t.IPADDRESS, '2001:db8::1'), '2001:db8::1', '0380001020010db8000000000000000000000001'],
  [...parsed(t.IPPREFIX, '10.1.0.0/16'), '10.1.0.0/16', '021001040a010000'],
  [t.arrayOf(t.INTEGER), [], '{}', '000000000000000000000017'],
  [t.arrayOf(t.INTEGER), [1, null], '{1,NULL}', '00000001000000010000001700000002000000010000000400000001ffffffff'],
  [t.arrayOf(t.arrayOf(t.SMALLINT)), [[1, 2], [3, 4]], '{{1,2},{3,4}}', '00000002000000000000001500000002000000010000000200000001000000020001000000020002000000020003000000020004'],
  [t.arrayOf(t.VARCHAR), ['a', '', 'Null', 'b c', '"\\', 'é'], '{a,"","Null","b c","\\"\\\\",é}', '0000000100000000000000190000000600000001000000016100000000000000044e756c6c0000000362206300000002225c00000002c3a9'],
  [t.arrayOf(t.decimal(3, 2)), [150, -25], '{1.50,-0.25}', '0000000100000000000006a400000002000000010000000c0002000000000002000113880000000a0001ffff4000000209c4'],
  [t.arrayOf(MICROS), [1577836800e6], '{"2020-01-01 00:00:00"}', '00000001000000000000045a00000001000000010000000800023e0786c26000'],
  [t.arrayOf(t.VARBINARY), [Uint8Array.of(1)], '{"\\\\x01"}', '00000001000000000000001100000001000000010000000101'],
]

describe('Postgres values', () => {
  for (const [type, value, text, hex] of VALUES) {
    it(`writes and reads ${t.typeName(type)} ${text}`, () => {
      expect(encode(type, value).toString()).to.equal(text)
      expect(encode(type, value, true).toString('hex')).to.equal(hex)
      expect(read(type, text)).to.deep.equal({ type, value })
      expect(readHex(type, hex)).to.deep.equal({ type, value })
    })
  }

  it('rounds timestamps to microseconds', () => {
    expect(encode(t.timestamp(9), 1577836799999999500n).toString()).to.equal('2020-01-01 00:00:00')
    expect(encode(t.timestamp(9), 1577836799999999500n, true).toString('hex')).to.equal('00023e0786c26000')
  })

  it('writes maps and rows as to_json does', () => {
    const fields = [t.mapOf(t.INTEGER, t.decimal(2, 1)), t.timestamp(3), t.VARBINARY, t.DOUBLE]
    const type = t.rowOf(fields.map((type, i) => ({ type, name: i === 0 ? 'a"b' : undefined })))
    const json = '{"a\\"b":{"1":1.5},"f2":"1970-01-01T00:00:01.5","f3":"\\\\xff","f4":"NaN"}'
    const value = [[[1, 15]], 1500, Uint8Array.of(255), NaN]
    expect(encode(type, value).toString()).to.equal(json)
    expect(encode(type, value, true).toString()).to.equal(json)
  })

  it('writes ragged arrays as text only', () => {
    const type = t.arrayOf(t.arrayOf(t.INTEGER))
    expect(encode(type, [[1], [2, 3]]).toString()).to.equal('{{1},{2,3}}')
    expect(() => encode(type, [[1], [2, 3]], true)).to.throw('no binary format')
  })

  it('reads the spellings of drivers', () => {
    expect(read(t.DATE, '1970-01-02 +01').value).to.equal(1)
    expect(read(t.DATE, '1970-01-02T00:00:00.000-05:00').value).to.equal(1)
    expect(read(t.timestamp(3), '1970-01-01T00:00:01.000002+01:00')).to.deep.equal({ type: MICROS, value: 1_000_002 })
    expect(read(t.BOOLEAN, ' OFF ').value).to.equal(false)
    expect(read(t.DOUBLE, '-inf').value).to.equal(-Infinity)
    expect(read(t.varchar(1), 'longer').value).to.equal('longer')
    expect(read(t.decimal(3, 2), '1.5E+3')).to.deep.equal({ type: t.decimal(4, 0), value: 1500 })
    expect(read(t.VARBINARY, 'a\\\\\\001').value).to.deep.equal(Uint8Array.of(97, 92, 1))
    expect(read(MILLIS, '0 years 0 mons 1 days 0 hours 0 mins 1.5 secs').value).to.equal(86_401_500)
    const numerics = { type: t.arrayOf(t.decimal(4, 2)), value: [1000, null, 25] }
    expect(read(numerics.type, ' { 10 , null, "0.25" } ')).to.deep.equal(numerics)
  })

  it('refuses bad parameters with the SQLSTATE that fits', () => {
    const refuses = (sqlState, reading) => expect(reading).to.throw().with.property('sqlState', sqlState)
    for (const text of ['{1', '{1,}', '1', '{1}}', '{"1}', '{1,{2}}', '{'.repeat(100_000)]) {
      refuses('22P02', () => read(t.arrayOf(t.INTEGER), text))
    }
    refuses('22P02', () => read(t.decimal(3, 2), '1.2.3'))
    refuses('22P02', () => read(t.VARBINARY, '\\x0'))
    refuses('22003', () => read(t.decimal(3, 2), '1e38'))
    refuses('22003', () => readHex(t.decimal(3, 2), '00007fff00000000'))
    refuses('54000', () => read(t.arrayOf(t.INTEGER), `{${'1,'.repeat(3_000_000)}1}`))
    refuses('22007', () => read(t.DATE, '2021-02-29'))
    refuses('0A000', () => read(MILLIS, '1 mon 1 day'))
    refuses('22021', () => read(t.VARCHAR, [0xff]))
    refuses('22P03', () => readHex(t.INTEGER, '0001'))
    refuses('22008', () => readHex(t.DATE, '7fffffff'))
    refuses('22P03', () => readHex(t.arrayOf(t.INTEGER), '0000000100000000000000177fffffff00000001'))
  })
})
