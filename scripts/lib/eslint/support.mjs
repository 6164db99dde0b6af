// Asks MDN's data whether the oldest browsers have a feature.

import { createRequire } from 'node:module';
import { OLDEST } from '../oldest-browsers.mjs';

export const mdn = createRequire(import.meta.url)('@mdn/browser-compat-data');

const BROWSERS = Object.entries({ ...OLDEST, safari_ios: OLDEST.safari });

/** MDN writes `≤37` where it does not know the first version, and `false` or `preview` where there is none. */
const isReached = (version, oldest) => parseFloat(String(version).replace('≤', '')) <= parseFloat(oldest);

/** Reports `node` if a browser lacks `feature`, which is an entry of MDN's data. `prefix` counts if it is written too. */
export function check(context, node, name, feature, prefix) {
  const support = feature?.__compat?.support;
  if (!support) return;
  const lacking = BROWSERS.filter(
    ([browser, oldest]) =>
      ![support[browser] ?? []]
        .flat()
        .filter((it) => !it.flags && !it.alternative_name && (!it.prefix || it.prefix === prefix))
        .some((it) => isReached(it.version_added, oldest) && !isReached(it.version_removed, oldest)),
  );
  if (lacking.length === 0) return;
  context.report({ node, message: `${name} is missing from ${lacking.map((it) => it.join(' ')).join(', ')}.` });
}
