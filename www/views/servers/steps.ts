// What is done to a server or a link: as an intent, and in words.

import type { NetworkSnapshot, Stop } from '../../engine/load';
import type { Frame } from '../../session/frame';
import type { Intent } from '../../session/intent';
import { FIRST_PORT, MOST_SERVERS, type Port, type ServerStep } from '../../session/recap/servers';
import type { ServerWords } from '../../text/servers/english';

export const intentOf = (step: ServerStep): Intent =>
  step.type === 'stop' ? { type: 'stop', how: step.how, server: step.port } : { type: 'network', change: step };

/** There is none when the lab is full. `lone` is the port of the only server, where there is no network. */
export function addition(
  network: NetworkSnapshot | undefined,
  lone: Port,
  replicaOf: Port | null,
): ServerStep | undefined {
  const taken = network?.servers.map(({ port }) => port) ?? [lone];
  let port = FIRST_PORT;
  while (taken.includes(port)) port++;
  return taken.length < MOST_SERVERS ? { type: 'addServer', port, replicaOf, settings: [] } : undefined;
}

/** Of the primary that the action is on, or else of the first. */
export function newReplica({ network, port }: Frame): ServerStep | undefined {
  const primaries = network?.servers.filter(({ isDown, replication }) => !isDown && !replication.primary);
  const primary = primaries ? (primaries.find((it) => it.port === port) ?? primaries[0])?.port : port;
  return primary === undefined ? undefined : addition(network, port, primary);
}

export function wordStep({ steps: say }: ServerWords, step: ServerStep): string {
  switch (step.type) {
    case 'addServer':
      if (step.replicaOf != null) return say.addReplica(step.port, step.replicaOf);
      return say[step.settings.length > 0 ? 'configure' : 'add'](step.port);
    case 'stop':
      return say[step.how](step.port);
    case 'removeServer':
    case 'start':
    case 'promote':
      return say[step.type](step.port);
    case 'slow':
      return say.slow(...step.ports, step.millis);
    case 'deliver':
      return say.deliver(step.from, step.to);
    default:
      return say[step.type](...step.ports);
  }
}

const STOPS: Record<string, Stop> = { shutdown: 'shutdown', kill: 'kill', 'power-cut': 'powerCut' };

/** The step that a directive stands for, if it is one of the plain ones. The rest read well enough as they are. */
export function stepIn(directive: string): ServerStep | undefined {
  const [, verb = '', first, second, span, unit] =
    /^@([a-z-]+) (\d+)(?: (?:replica-of )?(\d+))?(?: (\d+)(m?s))?$/.exec(directive) ?? [];
  const [port, other, how] = [Number(first), Number(second), STOPS[verb]];
  if (how) return { type: 'stop', port, how };
  if (verb === 'server') return { type: 'addServer', port, replicaOf: other || null, settings: [] };
  if (verb === 'promote' || verb === 'start-server') return { type: verb === 'promote' ? verb : 'start', port };
  if (verb === 'cut' || verb === 'heal') return { type: verb, ports: [port, other] };
  if (verb !== 'slow' || !span) return undefined;
  return { type: verb, ports: [port, other], millis: Number(span) * (unit === 's' ? 1000 : 1) };
}
