/** Numbers at any offset in bytes that move too often for a `DataView` to pay. */

export const int16At = (bytes: Uint8Array, at: number): number => bytes[at] | (bytes[at + 1] << 8)

export const int32At = (bytes: Uint8Array, at: number): number =>
  bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)

export function setInt16(bytes: Uint8Array, at: number, value: number): void {
  bytes[at] = value
  bytes[at + 1] = value >> 8
}

export function setInt32(bytes: Uint8Array, at: number, value: number): void {
  setInt16(bytes, at, value)
  setInt16(bytes, at + 2, value >> 16)
}

const double = new Float64Array(1)
const halves = new Int32Array(double.buffer)

export function doubleAt(bytes: Uint8Array, at: number): number {
  halves[0] = int32At(bytes, at)
  halves[1] = int32At(bytes, at + 4)
  return double[0]
}

export function setDouble(bytes: Uint8Array, at: number, value: number): void {
  double[0] = value
  setInt32(bytes, at, halves[0])
  setInt32(bytes, at + 4, halves[1])
}
