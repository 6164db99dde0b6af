// The page's line to `resplay watch`.

import type { Order } from '../../engine/load';
import { FEED } from '../../engine/watch-feed';

/** The server cannot be reached, or is another one by now. */
export class Stopped extends Error {}

export class Remote {
  #run: string | undefined;
  #progress = '';
  #lastOrder: Promise<unknown> = Promise.resolve();

  /** The parts of the server's state. There are none if it has no state that can be copied. */
  async *image(): AsyncGenerator<Uint8Array> {
    const response = await this.#post('image');
    if (response.status === FEED.noImage) return;
    this.#run = response.headers.get(FEED.runHeader) ?? '';
    this.#progress = '';
    const bytes = await this.#read(response);
    const view = new DataView(bytes.buffer);
    for (let start = 4, end; start < bytes.length; start = end + 4) {
      end = start + view.getUint32(start - 4);
      yield bytes.subarray(start, end);
    }
  }

  /** Waits a moment for something to happen. There is none if the server has let go of what comes next. */
  async news(had: number): Promise<Uint8Array | undefined> {
    const response = await this.#post('news', { had: String(had), progress: this.#progress });
    if (response.status === FEED.tooFarBehind) return undefined;
    this.#progress = response.headers.get(FEED.progressHeader) ?? '';
    return this.#read(response);
  }

  /** Orders arrive in the order that they were given. Resolves to whether it was taken. */
  order(order: Order): Promise<boolean> {
    const taken = this.#lastOrder.then(async () => (await this.#post('order', {}, JSON.stringify(order))).ok);
    this.#lastOrder = taken.catch(() => {});
    return taken;
  }

  async #post(path: string, asked: Record<string, string> = {}, body = ''): Promise<Response> {
    const query = new URLSearchParams(this.#run === undefined ? asked : { ...asked, run: this.#run });
    const response = await fetch(`${path}?${query}`, { method: 'POST', body }).catch(() => undefined);
    const expected: number[] = [FEED.noImage, FEED.tooFarBehind, FEED.refused];
    if (response && (response.ok || expected.includes(response.status))) return response;
    throw new Stopped();
  }

  async #read(response: Response): Promise<Uint8Array> {
    const bytes = await response.arrayBuffer().catch(() => undefined);
    if (!bytes) throw new Stopped();
    return new Uint8Array(bytes);
  }
}
