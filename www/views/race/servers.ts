// A race's servers and the faults that they may have, as three menus.

import { html, nothing, type TemplateResult } from 'lit';
import type { RaceServers } from '../../engine/load';
import type { RaceWords } from '../../text/english';

const [MOST_SERVERS, MOST_FAULTS] = [7, 5];
const AT_FIRST = { faults: 1, mayCrash: true, mayRestart: false };

/** A race knows its servers by their places. */
export const portOf = (server: number): number => 6379 + server;

/** As `@faults` has them. A lone server starts again at once, whatever stopped it. */
export const faultKinds = ({ count, mayCrash, mayRestart }: RaceServers) =>
  count === 1 ? 'restart' : mayRestart ? (mayCrash ? 'crash restart' : 'restart') : 'crash';

const upTo = (last: number): number[] => Array.from({ length: last }, (_, index) => index + 1);

type Option = [label: string, isChosen: boolean, servers: RaceServers | undefined];

export function serverMenus(
  words: RaceWords['servers'],
  servers: RaceServers | undefined,
  choose: (servers: RaceServers | undefined) => void,
): TemplateResult {
  const menu = (name: string, options: Option[]) =>
    html`<select
      aria-label=${name}
      @change=${({ target }: { target: HTMLSelectElement }) => choose(options[target.selectedIndex]?.[2])}
    >
      ${options.map(([label, isChosen]) => html`<option .selected=${isChosen}>${label}</option>`)}
    </select>`;
  const layout = (label: string, count: number, isReplicated: boolean): Option => [
    label,
    servers?.count === count && servers.isReplicated === isReplicated,
    { ...AT_FIRST, ...servers, count, isReplicated },
  ];
  const layouts = menu(words.title, [
    [words.one, !servers, undefined],
    ...upTo(MOST_SERVERS - 1).map((count) => layout(words.replicas(count), count + 1, true)),
    ...upTo(MOST_SERVERS).map((count) => layout(words.independent(count), count, false)),
  ]);
  if (!servers) return layouts;
  const faults = (faults: number): Option => [words.faults(faults), servers.faults === faults, { ...servers, faults }];
  const kinds = (mayCrash: boolean, mayRestart: boolean): Option => {
    const changed = { ...servers, mayCrash, mayRestart };
    return [words.kinds[faultKinds(changed)], faultKinds(changed) === faultKinds(servers), changed];
  };
  return html`${layouts} ${menu(words.howMany, [0, ...upTo(MOST_FAULTS)].map(faults))}
  ${servers.faults > 0 && servers.count > 1 ? menu(words.whichKind, [kinds(true, false), kinds(false, true), kinds(true, true)]) : nothing}`;
}
