// Copy resplay.js into public/.
import starlight from '@astrojs/starlight';

export default {
  integrations: [
    starlight({
      head: [{ tag: 'script', attrs: { src: '/resplay.js', defer: true } }],

      // Resplay needs nothing below this line.
      title: 'Redis notes',
      favicon: '/favicon.ico',
      pagefind: false,
      pagination: false,
      sidebar: [],
    }),
  ],
};
