// What a page gets from the server, and what it can ask of it. The page asks when it is ready for more, and nothing is
// queued for it, so one that is slow, hidden or closed costs the server nothing.

import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Host } from '../../engine/host';
import type { Order, WatchImageParts, WatchLeader } from '../../engine/load';
import { isRefusal } from '../../engine/refusal';
import { FEED } from '../../engine/watch-feed';

/** With nothing else to tell, a page still gets the time this often. */
const LONGEST_WAIT_MILLIS = 400;
/** An image keeps old data alive until it has been read. */
const STALLED_MILLIS = 30_000;
/** A paste and the script files are each limited to less. */
const MOST_ORDER_BYTES = 32 * 2 ** 20;

export class Feed {
  readonly #host: Host<WatchLeader>;
  /** A page that is left open must not take the next run's journal for the rest of this one's. */
  readonly #run = randomUUID();
  readonly #waiting = new Set<() => void>();

  constructor(host: Host<WatchLeader>) {
    this.#host = host;
    host.onFlushed(() => this.#waiting.forEach((look) => look()));
  }

  async respond({ pathname, searchParams }: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if ((searchParams.get('run') ?? this.#run) !== this.#run) response.writeHead(FEED.otherRun).end();
    else if (pathname === '/image') await this.#sendImage(response);
    else if (pathname === '/news') await this.#sendNews(searchParams, response);
    else if (pathname === '/order') await this.#obey(request, response);
    else response.writeHead(404).end();
  }

  async #sendImage(response: ServerResponse): Promise<void> {
    const parts = this.#host.use((leader) => leader.image());
    if (!parts) return void response.writeHead(FEED.noImage).end();
    response.setTimeout(STALLED_MILLIS, () => response.destroy());
    response.writeHead(200, { [FEED.runHeader]: this.#run });
    await pipeline(this.#framed(parts), response).finally(() => parts.free());
  }

  /** Each part comes after its length, in four bytes. */
  async *#framed(parts: WatchImageParts): AsyncGenerator<Uint8Array> {
    for (let part; (part = this.#host.use(() => parts.nextPart())); await letOthersRun()) {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(part.length);
      yield Buffer.concat([length, part]);
    }
  }

  async #sendNews(asked: URLSearchParams, response: ServerResponse): Promise<void> {
    const progress = () => String(this.#host.use((leader) => leader.progress()));
    await this.#until(() => progress() !== asked.get('progress'));
    this.#host.wake();
    const news = this.#host.use((leader) => leader.news(Number(asked.get('had'))));
    if (news) response.writeHead(200, { [FEED.progressHeader]: progress() }).end(news);
    else response.writeHead(FEED.tooFarBehind).end();
  }

  #until(hasNews: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#waiting.delete(look);
        resolve();
      };
      const [timer, look] = [setTimeout(end, LONGEST_WAIT_MILLIS), () => hasNews() && end()];
      this.#waiting.add(look);
      look();
    });
  }

  async #obey(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!(Number(request.headers['content-length']) <= MOST_ORDER_BYTES)) return void response.writeHead(413).end();
    const order = (await json(request).catch(() => null)) as Order;
    const status = this.#host.use((leader) => {
      try {
        leader.obey(order);
        return 204;
      } catch (error) {
        if (isRefusal(error)) return FEED.refused;
        throw error;
      }
    });
    this.#host.wake();
    response.writeHead(status ?? 500).end();
  }
}
