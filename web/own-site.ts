// Reads files from the site that the page itself is on: a course's lessons, or the files of an embed.
//
// Invariant: it asks no other origin, not even by following a redirect.

/** Throws a sentence for the user, with code between backticks. */
export async function fetchOwn(address: string, maxBytes: number, signal?: AbortSignal): Promise<Uint8Array> {
  const shown = `\`${address.replaceAll("`", "'")}\``;
  const url = URL.canParse(address, document.baseURI) ? new URL(address, document.baseURI) : undefined;
  if (url?.origin !== location.origin) throw new Error(`${shown} is not on this site, so it is not fetched.`);
  const response = await fetch(url, { mode: "same-origin", signal }).catch(() => undefined);
  if (!response) throw new Error(`${shown} could not be fetched. Check your connection.`);
  if (!response.ok) throw new Error(`${shown} could not be fetched: the site answered with status ${response.status}.`);
  // Many hosts answer any address with their front page.
  if (response.headers.get("content-type")?.startsWith("text/html") && !/\.html?$/.test(url.pathname)) {
    throw new Error(`${shown} could not be fetched: the site answered with a web page instead.`);
  }
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      length += chunk.length;
      if (length > maxBytes) stream.error();
      else stream.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body?.pipeThrough(limit)).arrayBuffer().catch(() => undefined);
  if (bytes) return new Uint8Array(bytes);
  throw new Error(
    length > maxBytes ? `${shown} has over ${maxBytes.toLocaleString("en")} bytes.` : `${shown} was cut off.`,
  );
}

/** As `fetchOwn`, for a file that must be text. */
export async function fetchOwnText(address: string, maxBytes: number, signal?: AbortSignal): Promise<string> {
  const bytes = await fetchOwn(address, maxBytes, signal);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`\`${address.replaceAll("`", "'")}\` is not UTF-8 text. Save it as UTF-8.`);
  }
}
