// Maps a process's connections to the client's connections in the race.
//
// Which connection a pool lends is chance, and matters only while it carries a WATCH or a MULTI. So a command takes
// the first slot that no other connection holds, and every run of a program gives the same slots.

import type { Connection } from './gate';
import { startsWith, type Words } from './wire';

export interface Route {
  slot: number;
  /** Gives the slot the protocol and the database of the connection. */
  prelude: Words[];
}

interface Slot {
  protocol: string;
  database: string;
  holder?: Connection | undefined;
  /** The holder has changed it in a way that no prelude undoes. */
  isKept?: boolean;
}

export class Pool {
  readonly #slots: Slot[] = [];

  /** Call it once for each step, in order, before the reply. */
  route(connection: Connection, words: Words): Route {
    const slots = this.#slots;
    const is = (...names: string[]) => names.some((name) => startsWith(words, name));
    const slot =
      slots.find(({ holder }) => holder === connection) ?? slots.find(({ holder }) => !holder) ?? this.#add();
    const { protocol, database } = connection.settings;
    const prelude = [];
    if (slot.protocol !== protocol) prelude.push(['HELLO', protocol]);
    if (slot.database !== database) prelude.push(['SELECT', database]);
    Object.assign(slot, connection.settings);

    slot.isKept ||= is('SELECT', 'RESET');
    if (slot.isKept || is('WATCH', 'MULTI')) slot.holder = connection;
    else if (connection.isInMulti ? is('EXEC', 'DISCARD') : is('UNWATCH')) slot.holder = undefined;
    return { slot: slots.indexOf(slot), prelude };
  }

  #add(): Slot {
    const slot = { protocol: '2', database: '0' };
    this.#slots.push(slot);
    return slot;
  }
}
