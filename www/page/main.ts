// The entry of `dist/resplay.js`, which defines `<resplay-lab>`.

import './lab-element';
