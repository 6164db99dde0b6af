// A transcript as the hash of an address: `#v1.LENGTH.DATA`, where DATA is zlib in URL-safe Base64.
// The length tells a cut-off link from a damaged one, and from one with a sentence's full stop stuck to it.

const VERSION = 1;
/** Browsers take a megabyte or more. */
const MOST_LINK_CHARACTERS = 200_000;
/** Deflate packs about 1,000 to 1 at best, so one piece cannot take much more than a megabyte. */
const PIECE_BYTES = 1024;

export type LinkFault = 'cutLink' | 'damagedLink' | 'newerLink' | 'hugeLink';

export const isLink = (hash: string): boolean => /^#v\d/.test(hash);

/** There is none if it would be too long. */
export async function hashOf(transcript: string): Promise<string | undefined> {
  const packed = new Blob([transcript]).stream().pipeThrough(new CompressionStream('deflate'));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  const data = base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  return data.length <= MOST_LINK_CHARACTERS ? `#v${VERSION}.${data.length}.${data}` : undefined;
}

export async function readLink(hash: string, mostBytes: number): Promise<{ text: string } | { fault: LinkFault }> {
  // Mail programs break long lines.
  const [, version, length, rest] = /^#v(\d+)\.?(\d*)\.?(.*)/.exec(hash.replace(/%20|%0[AD]/gi, '')) ?? [];
  if (Number(version) > VERSION) return { fault: 'newerLink' };
  if (Number(length) > MOST_LINK_CHARACTERS) return { fault: 'hugeLink' };
  if (!rest || rest.length < Number(length)) return { fault: 'cutLink' };
  try {
    const characters = atob(rest.slice(0, Number(length)).replaceAll('-', '+').replaceAll('_', '/'));
    const bytes = Uint8Array.from(characters, (character) => character.charCodeAt(0));
    const text = await inflate(bytes, mostBytes);
    return text === undefined ? { fault: 'hugeLink' } : { text };
  } catch {
    return { fault: 'damagedLink' };
  }
}

/** A browser inflates each piece whole, so small pieces are what lets this give up in time. */
async function inflate(bytes: Uint8Array<ArrayBuffer>, mostBytes: number): Promise<string | undefined> {
  let [fed, size] = [0, 0];
  const pieces = new ReadableStream<BufferSource>({
    pull: (stream) => (fed < bytes.length ? stream.enqueue(bytes.subarray(fed, (fed += PIECE_BYTES))) : stream.close()),
  });
  const reader = pieces.pipeThrough(new DecompressionStream('deflate')).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > mostBytes) return reader.cancel().then(() => undefined);
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}
