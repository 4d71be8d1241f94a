import { physicalOf, type Type } from '../../../../src/types/index.js'
import { constantOf } from '../../../../src/vector/index.js'
import { damaged } from '../../fault.js'
import type { Primitive } from '../primitive.js'
import type { ValueDecoder } from './decoder.js'
import { FloatDecoder } from './floats.js'
import { IntegerDecoder } from './integers.js'
import { StringDecoder } from './strings.js'

export type { ValueDecoder }

/** For a pair that `isReadableAs` accepts. */
export function decoderFor(primitive: Primitive, type: Type): ValueDecoder {
  if (primitive.meaning === 'null') return nullDecoder(type)
  const physical = physicalOf(type)
  if (physical === 'float') return new FloatDecoder(primitive)
  return physical === 'bytes' ? new StringDecoder(primitive, type) : new IntegerDecoder(primitive, type)
}

/** Arrow gives a column in which it saw only NULLs a type of its own, which stands for any. */
function nullDecoder(type: Type): ValueDecoder {
  const refuse = () => {
    throw damaged('a column of NULLs holds a value')
  }
  return {
    readDictionary() {},
    begin() {},
    appendPlain: refuse,
    appendCoded: refuse,
    finish: (length) => constantOf(type, null, length),
  }
}
