// Puts a cause into one sentence.

import type { Lookalike } from '../../session/lookalikes';
import { command, literal, nameOf } from '../parts/marks';
import type { Cause } from '../../session/recap/causes';
import type { Catalogue, CauseWords } from '../../text/english';
import type { Part } from '../../text/wording';

export function explain({ causes: say, servers }: Catalogue, cause: Cause): Part {
  switch (cause.type) {
    case 'usage':
      return say.usage(literal(`${cause.name.replace('|', ' ').toUpperCase()} ${cause.syntax}`.trim(), 64));
    case 'wrongType':
      return say.wrongType(cause.keys.map(({ key, kind }) => say.holds(literal(key), kind)));
    case 'keyExists':
      return say.keyExists(literal(cause.key));
    case 'busy':
    case 'parked':
    case 'unkillable':
    case 'killed':
    case 'unblocked':
      return say[cause.type](nameOf(cause.who));
    case 'watchBroken':
      return say.watchBroken(nameOf(cause.who), literal(cause.key), command(cause.command));
    case 'watchLapsed':
      return say.watchLapsed[cause.lapse](literal(cause.key));
    case 'renamed':
      return say.renamed(nameOf(cause.who), literal(cause.key));
    case 'aborted':
      return say.aborted(command(cause.command));
    case 'partlyFailed':
      return say.partlyFailed(cause.errors);
    case 'gone':
      if (cause.fate === 'expired' || cause.fate === 'evicted') return say[cause.fate](literal(cause.key));
      return say.removed(nameOf(cause.who), literal(cause.key));
    case 'elsewhere':
      return say.elsewhere(literal(cause.key), cause.db, cause.here);
    case 'lookalike':
      return nameLookalike(say, cause.found);
    case 'readOnlyReplica':
      return servers.causes.readOnlyReplica(cause.primary);
    case 'tooFewReplicas':
      return servers.causes.tooFewReplicas(cause.good, cause.needed);
    case 'overdueOnReplica':
      return servers.causes.overdueOnReplica(literal(cause.key));
    case 'primaryDown':
    case 'tooFewAcknowledged':
      return servers.causes[cause.type];
    default:
      return say[cause.type];
  }
}

export function nameLookalike(say: CauseWords, { kind, character, plain }: Lookalike): string {
  const code = `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  return say.lookalikes[kind](plain.trim() ? `${character} (${code})` : code, plain);
}
