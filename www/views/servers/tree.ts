// Arranges the servers as trees along their links. A tree starts at its lowest port and not at its primary, so that
// a failover turns an arrow round and moves no server.

import type { LinkSnapshot, NetworkSnapshot, ServerSummary } from '../../engine/load';
import type { Port } from '../../session/recap/servers';

export interface Branch {
  server: ServerSummary;
  /** To the server above it. */
  link?: LinkSnapshot;
  branches: Branch[];
}

export interface Forest {
  trees: Branch[];
  /** Those that would close a ring, and so have no place in a tree. */
  otherLinks: LinkSnapshot[];
}

/** The end of the link that follows the other. */
export const replicaOn = ({ ports }: LinkSnapshot, { servers }: NetworkSnapshot): ServerSummary | undefined =>
  servers.find(({ port, replication }) => ports.includes(port) && ports.includes(replication.primary?.port ?? 0));

/** A replica that is down has no link, but keeps its place. */
function linksOf({ servers, links }: NetworkSnapshot, primaries: ReadonlyMap<Port, Port>): LinkSnapshot[] {
  const resting = servers.flatMap(({ port, isDown }): LinkSnapshot[] => {
    const primary = servers.find((other) => other.port === primaries.get(port) && other.port !== port)?.port;
    if (!isDown || !primary || links.some(({ ports }) => ports.includes(port) && ports.includes(primary))) return [];
    return [{ ports: [primary, port], delay: 0, isCut: false, isHeld: false, writeCount: 0 }];
  });
  return [...links, ...resting];
}

export function forestOf(network: NetworkSnapshot, primaries: ReadonlyMap<Port, Port>): Forest {
  const isInUse = (link: LinkSnapshot) => Number(replicaOn(link, network) !== undefined);
  const treeOf = new Map(network.servers.map(({ port }) => [port, port]));
  const [joining, otherLinks]: [Set<LinkSnapshot>, LinkSnapshot[]] = [new Set(), []];
  for (const link of linksOf(network, primaries).toSorted((a, b) => isInUse(b) - isInUse(a))) {
    const trees = link.ports.map((port) => treeOf.get(port) ?? port);
    if (trees[0] === trees[1]) otherLinks.push(link);
    else joining.add(link);
    for (const [port, tree] of treeOf) if (trees.includes(tree)) treeOf.set(port, Math.min(...trees));
  }
  const grow = (server: ServerSummary, link?: LinkSnapshot): Branch => ({
    server,
    link,
    branches: network.servers.flatMap((next) => {
      const way = [...joining].find(({ ports }) => ports.includes(server.port) && ports.includes(next.port));
      return way && way !== link && next !== server ? [grow(next, way)] : [];
    }),
  });
  const roots = network.servers.filter(({ port }) => treeOf.get(port) === port);
  return { trees: roots.map((root) => grow(root)), otherLinks };
}

export const portsOf = ({ server, branches }: Branch): Port[] => [server.port, ...branches.flatMap(portsOf)];

const depthOf = ({ branches }: Branch): number => 1 + Math.max(0, ...branches.map(depthOf));

const leavesOf = ({ branches }: Branch): number => branches.reduce((sum, branch) => sum + leavesOf(branch), 0) || 1;

/** The least and the most width, in pixels. */
const CARD = [220, 280] as const;
const LINK = [156, 250] as const;
const MARGINS = 48;

/** Trees grow from left to right where they fit, and else downwards. With many servers, each gets a flat card. */
export function layoutOf(trees: Branch[], width: number) {
  const [depth, leaves] = [Math.max(...trees.map(depthOf)), Math.max(...trees.map(leavesOf))];
  const widthAt = (end: 0 | 1) => depth * CARD[end] + (depth - 1) * LINK[end];
  const isAcross = widthAt(0) + MARGINS <= width && width > 2 * CARD[0];
  const isFlat = isAcross ? leaves > 2 && depth === 2 && width > 900 : depth > 2 && width > 600;
  const share = Math.min((width - MARGINS - widthAt(0)) / (widthAt(1) - widthAt(0)), 1);
  const isRoomy = isAcross && leaves === 1 && trees.length <= 3;
  return {
    isAcross,
    isFlat,
    card: isFlat || trees.length > 3 ? CARD[0] + 10 : CARD[0] + share * (CARD[1] - CARD[0]),
    link: isFlat ? 290 : LINK[0] + share * (LINK[1] - LINK[0]),
    keyRows: isRoomy ? 6 : isFlat ? 2 : 3,
    writes: isRoomy ? 4 : isFlat ? 1 : 2,
  };
}
