// Which of the user's intents are for the watched server.

import type { Input, Order, Program } from '../../engine/load';
import type { Intent } from '../intent';
import type { Session } from '../session';
import { freeName } from '../terminals';

/** There is none for what stays in the page, such as editing a script. */
export function orderFor(intent: Intent, session: Session, programs: () => Program[]): Order | undefined {
  const give = (input: Input, text = ''): Order => {
    const files = [...session.work.documents.sources].filter(([name]) => text.includes(name));
    return { type: 'give', input, files };
  };
  switch (intent.type) {
    case 'pause':
    case 'resume':
      return { type: intent.type };
    case 'addClient':
      return give({ type: 'addTerminal', name: freeName(session.snapshot()) ?? '' });
    case 'disconnect': {
      const program = programs().find(({ terminal }) => terminal === intent.terminal);
      return program ? { type: 'drop', client: program.client } : give(intent);
    }
    case 'submit':
      return give(intent, intent.text);
    case 'repeat':
      return give(intent, intent.line);
    case 'interrupt':
    case 'reconnect':
    case 'remove':
    case 'rename':
    case 'readSlowly':
    case 'jump':
      return give(intent);
    default:
      return undefined;
  }
}
