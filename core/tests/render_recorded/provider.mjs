// A provider with any schema we like, which plans and applies exactly what it is asked to.
// It speaks just enough of plugin protocol 6, on a Unix socket.
import { createServer } from "node:http2";

const NESTING = { single: 1, list: 2, set: 3, map: 4, group: 5 };

const varint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...varint(n >> 7)]);
const number = (tag, n) => Buffer.from([tag << 3, ...varint(Number(n ?? 0))]);
function bytes(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([Buffer.from([(tag << 3) | 2, ...varint(body.length)]), body]);
}

/** The length-prefixed fields of a message, by tag. */
function decode(buffer) {
  const fields = {};
  let at = 0;
  const next = () => (buffer[at] < 128 ? buffer[at++] : (buffer[at++] & 127) + 128 * next());
  while (at < buffer.length) {
    const [key, length] = [next(), next()];
    if ((key & 7) !== 2) continue;
    fields[key >> 3] = buffer.subarray(at, at + length);
    at += length;
  }
  return fields;
}

const attributes = (tag, declared = {}) =>
  Object.entries(declared).map(([name, { type, nested, nesting, sensitive, write_only }]) => {
    const shape = nested ? bytes(10, ...attributes(1, nested.attributes), number(3, NESTING[nesting])) : bytes(2, JSON.stringify(type));
    return bytes(tag, bytes(1, name), shape, number(5, true), number(7, sensitive), number(11, write_only));
  });

function block(tag, schema) {
  const nested = Object.entries(schema.blocks ?? {}).map(([name, member]) => bytes(3, bytes(1, name), block(2, member.nested), number(3, NESTING[member.nesting])));
  return bytes(tag, ...attributes(2, schema.attributes), ...nested);
}

const step = (key) => bytes(1, key.attribute ? bytes(1, key.attribute) : typeof key === "string" ? bytes(2, key) : number(3, key));

/** By resource type, `world` holds `schemas`, the paths that force replacement in `forces`, and objects in `cloud`. */
export function serve(socket, world) {
  const stored = (tag, type) => bytes(tag, bytes(2, JSON.stringify(world.cloud[type])));
  const calls = {
    GetProviderSchema: () => [bytes(1, block(2, {})), ...Object.entries(world.schemas).map(([type, schema]) => bytes(2, bytes(1, type), bytes(2, block(2, schema))))],
    UpgradeResourceState: (request) => [bytes(1, bytes(2, decode(request[3])[1]))],
    ReadResource: (request) => [request[1] in world.cloud ? stored(1, request[1]) : bytes(1, request[2])],
    PlanResourceChange: (request) => [bytes(1, request[3]), ...(world.forces[request[1]] ?? []).map((path) => bytes(2, ...path.map(step)))],
    ApplyResourceChange: (request) => [bytes(1, request[3])],
    ImportResourceState: (request) => [bytes(1, bytes(1, request[1]), stored(2, request[1]))],
  };
  const server = createServer().on("stream", (stream, headers) => {
    const chunks = [];
    stream.on("error", () => stream.destroy());
    stream.on("data", (chunk) => chunks.push(chunk));
    stream.on("end", () => {
      if (stream.destroyed) return;
      const body = Buffer.concat(calls[headers[":path"].split("/").at(-1)]?.(decode(Buffer.concat(chunks).subarray(5))) ?? []);
      const head = Buffer.alloc(5);
      head.writeUInt32BE(body.length, 1);
      stream.respond({ "content-type": "application/grpc" }, { waitForTrailers: true });
      stream.on("wantTrailers", () => stream.sendTrailers({ "grpc-status": "0" }));
      stream.end(Buffer.concat([head, body]));
    });
  });
  return server.listen(socket);
}
