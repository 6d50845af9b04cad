// Fetches a part of the engine for the worker, when a call needs it before the page has sent it.
import { whileWaiting } from "../task-worker.js";
import { partAddress } from "./part-address.js";
import { interleave } from "./streams.js";

/** It blocks, which only a worker may do: the engine is in the middle of the call, and goes on when this returns. */
export function fetchPart(name: string): WebAssembly.Module {
  const request = new XMLHttpRequest();
  request.open("GET", partAddress(name), false);
  request.responseType = "arraybuffer";
  whileWaiting(() => request.send());
  if (request.status !== 200) throw new Error(`${request.responseURL} answered with status ${request.status}`);
  return new WebAssembly.Module(interleave(new Uint8Array(request.response)));
}
