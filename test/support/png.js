import { crc32, inflateSync } from "node:zlib";

/** Decodes the kind of PNG that the driver writes, and throws at anything that a strict decoder would not take. */
export function decodePng(bytes) {
  if (bytes.toString("latin1", 0, 8) !== "\x89PNG\r\n\x1a\n") throw new Error("Not a PNG");
  const chunks = [];
  for (let at = 8; at < bytes.length; at += 12 + chunks.at(-1).data.length) {
    const end = at + 8 + bytes.readUInt32BE(at);
    if (crc32(bytes.subarray(at + 4, end)) !== bytes.readUInt32BE(end)) throw new Error("Bad checksum");
    chunks.push({ type: bytes.toString("latin1", at + 4, at + 8), data: bytes.subarray(at + 8, end) });
  }
  if (chunks.at(-1).type !== "IEND") throw new Error("No end");
  const [width, height] = [chunks[0].data.readUInt32BE(0), chunks[0].data.readUInt32BE(4)];
  const rows = inflateSync(Buffer.concat(chunks.filter(({ type }) => type === "IDAT").map(({ data }) => data)));
  const stride = width * 3 + 1;
  if (rows.length !== stride * height) throw new Error("Wrong amount of data");
  for (let at = 0; at < rows.length; at++) {
    if (at % stride === 0 && rows[at] !== 2) throw new Error("Unexpected filter");
    if (at % stride > 0 && at > stride) rows[at] += rows[at - stride];
  }
  const pixel = ({ x, y }) => [...rows.subarray(y * stride + 1 + x * 3, y * stride + 4 + x * 3)];
  const count = ([red, green, blue]) => {
    let found = 0;
    for (let y = 0; y < height; y++) {
      for (let at = y * stride + 1; at < (y + 1) * stride; at += 3) {
        if (rows[at] === red && rows[at + 1] === green && rows[at + 2] === blue) found++;
      }
    }
    return found;
  };
  return { width, height, pixel, count, rows };
}

export function pictureIn({ content }) {
  return decodePng(Buffer.from(content.find(({ type }) => type === "image").data, "base64"));
}
