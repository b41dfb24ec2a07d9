import { constants, crc32, createDeflateRaw, type DeflateRaw } from "node:zlib";
import { type Size, sameSize } from "../model/geometry.js";

/** The fields are explained in native/core/image.hh. */
export interface Frame extends Size {
  bandHeight: number;
  fresh: boolean;
  pixels: Uint8Array;
  rows: Uint8Array;
  sums: Uint32Array;
  changed: Uint8Array;
}

/** A frame, and the chunk of PNG that each of its bands last became. */
interface Kept {
  frame: Frame;
  bands: Buffer[][];
  deflaters: DeflateRaw[];
}

const SIGNATURE = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a]);
const EIGHT_BIT_RGB = Buffer.from([8, 2, 0, 0, 0]);
const ZLIB_HEADER = Buffer.from([0x78, 0x01]);
const LAST_DEFLATE_BLOCK = Buffer.from([0x03, 0x00]);
const ADLER_MODULUS = 65_521;
const BAND_HEIGHT = 100;
const THREADS = 2;
/** Enough for the screen and one window. */
const FRAMES_KEPT = 2;

/** A full flush ends on a byte boundary and forgets what came before, so any band's data can follow any other's. */
function newDeflater(): DeflateRaw {
  const options = { level: 1, flush: constants.Z_FULL_FLUSH, chunkSize: 64 * 1024, readableHighWaterMark: 2 ** 30 };
  return createDeflateRaw(options);
}

function deflateBand(deflater: DeflateRaw, rows: Uint8Array): Promise<Buffer> {
  return new Promise((resolve, reject) =>
    deflater.write(rows, (error) => (error ? reject(error) : resolve(deflater.read()))),
  );
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...parts: Buffer[]): Buffer[] {
  const body = [Buffer.from(type), ...parts];
  const length = parts.reduce((total, part) => total + part.length, 0);
  return [uint32(length), ...body, uint32(body.reduce((crc, part) => crc32(part, crc), 0))];
}

function rowsOf({ width, bandHeight, rows }: Frame, band: number): Uint8Array {
  const length = (width * 3 + 1) * bandHeight;
  return rows.subarray(band * length, (band + 1) * length);
}

/** The Adler-32 of all the bands, from that of each. */
function checksumOf(frame: Frame): number {
  let [sum, weighted] = [1, 0];
  for (const [band, adler] of frame.sums.entries()) {
    weighted = (weighted + (adler >>> 16) + rowsOf(frame, band).length * (sum + ADLER_MODULUS - 1)) % ADLER_MODULUS;
    sum = (sum + (adler & 0xffff) + ADLER_MODULUS - 1) % ADLER_MODULUS;
  }
  return weighted * 0x10000 + sum;
}

function newFrame({ width, height }: Size): Frame {
  const bands = Math.ceil(height / BAND_HEIGHT);
  return {
    width,
    height,
    bandHeight: BAND_HEIGHT,
    fresh: true,
    pixels: new Uint8Array(width * height * 4),
    rows: new Uint8Array((width * 3 + 1) * height),
    sums: new Uint32Array(bands),
    changed: new Uint8Array(bands),
  };
}

/**
 * Makes PNGs in horizontal bands, which are deflated side by side off the JavaScript thread. Every picture is taken
 * afresh, but a band whose pixels equal those of the last picture is not compressed again.
 */
export class PngEncoder {
  #kept: Kept[] = [];

  async encode(size: Size, update: (frame: Frame) => Promise<void>): Promise<Buffer> {
    // It is put back only once it is whole again, so neither a failure nor a second picture sees it half updated.
    const last = this.#kept.find(({ frame }) => sameSize(frame, size));
    this.#kept = this.#kept.filter((kept) => kept !== last);
    const { frame, bands, deflaters } = last ?? {
      frame: newFrame(size),
      bands: [],
      deflaters: Array.from({ length: THREADS }, newDeflater),
    };
    await update(frame);
    const queue = [...frame.changed.keys()].filter((band) => frame.changed[band]).values();
    await Promise.all(
      deflaters.map(async (deflater) => {
        for (const band of queue) bands[band] = chunk("IDAT", await deflateBand(deflater, rowsOf(frame, band)));
      }),
    );
    this.#kept = [...this.#kept, { frame: { ...frame, fresh: false }, bands, deflaters }].slice(-FRAMES_KEPT);
    return Buffer.concat([
      SIGNATURE,
      ...chunk("IHDR", uint32(size.width), uint32(size.height), EIGHT_BIT_RGB),
      ...chunk("IDAT", ZLIB_HEADER),
      ...bands.flat(),
      ...chunk("IDAT", LAST_DEFLATE_BLOCK, uint32(checksumOf(frame))),
      ...chunk("IEND"),
    ]);
  }
}
