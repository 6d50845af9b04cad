// Finds and compiles the wasm file, which the build puts beside this code.

let compiled: Promise<WebAssembly.Module> | undefined;

/** Compiles once. A failure is not remembered, so a later call tries again. */
export function compileEngine(): Promise<WebAssembly.Module> {
  compiled ??= compile(new URL("./engine.wasm", import.meta.url)).catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled;
}

async function compile(url: URL): Promise<WebAssembly.Module> {
  if (url.protocol === "file:") {
    const { readFile } = await import(/* webpackIgnore: true */ /* @vite-ignore */ "node:fs/promises");
    return WebAssembly.compile(new Uint8Array(await readFile(url)));
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  // Streaming is quicker, but is refused unless the host sends the right type.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
