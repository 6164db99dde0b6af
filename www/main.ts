// The entry of `dist/resplay.js`, which defines `<resplay-lab>` and turns fenced `redis` blocks into labs.

import { convertFences } from './embed/fences';
import './embed/lab';
import type { LabElement } from './embed/lab';
import { embedLink } from './embed/linked';
import { parsed } from './embed/source';
import './page/playground';

void parsed().then(convertFences);

const page = document.querySelector<LabElement>('resplay-lab[page]');
if (page && new URLSearchParams(location.search).has('embed')) void embedLink(page);
