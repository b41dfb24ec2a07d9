import { promisify } from "node:util";
import { crc32, deflate } from "node:zlib";
import type { Size } from "../model/geometry.js";

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const EIGHT_BIT_RGB = [8, 2, 0, 0, 0];

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer): Buffer[] {
  return [uint32(data.length), Buffer.from(type), data, uint32(crc32(data, crc32(type)))];
}

/** Makes PNGs from scanlines that native code filters, with the deflating done off the JavaScript thread. */
export class PngEncoder {
  /** Megabytes a frame would otherwise pile up until the next collection. */
  #spare: Buffer | undefined;

  async encode({ width, height }: Size, fillRows: (rows: Buffer) => Promise<void>): Promise<Buffer> {
    const length = (width * 3 + 1) * height;
    const memory = this.#spare && this.#spare.length >= length ? this.#spare : Buffer.allocUnsafeSlow(length);
    this.#spare = undefined;
    const rows = memory.subarray(0, length);
    await fillRows(rows);
    const data = await promisify(deflate)(rows, { level: 1, chunkSize: 256 * 1024 });
    this.#spare = memory;
    const header = Buffer.concat([uint32(width), uint32(height), Buffer.from(EIGHT_BIT_RGB)]);
    return Buffer.concat([
      SIGNATURE,
      ...chunk("IHDR", header),
      ...chunk("IDAT", data),
      ...chunk("IEND", Buffer.alloc(0)),
    ]);
  }
}
