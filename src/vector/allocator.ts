export interface ArrayClass<A> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): A
  readonly BYTES_PER_ELEMENT: number
}

/** Where vectors get their arrays. Whoever made the allocator frees all that it gave out. */
export interface Allocator {
  /** The contents are whatever was there before. */
  allocate<A>(arrayClass: ArrayClass<A>, length: number): A
}

/** For what is small by construction: literals, metadata, tests. */
export const HEAP: Allocator = {
  allocate: (arrayClass, length) => new arrayClass(new ArrayBuffer(length * arrayClass.BYTES_PER_ELEMENT), 0, length),
}
