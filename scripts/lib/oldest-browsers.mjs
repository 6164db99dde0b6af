// The oldest browsers that the page works in. The build lowers JavaScript's syntax to them, and ESLint refuses the
// functions and the CSS that they lack. www/index.html and the docs name them too, and a test holds those to this list.

export const OLDEST = { safari: '16.4', chrome: '111', firefox: '121' };
