// Copy resplay.js into public/.
export default {
  title: 'Redis notes',
  head: [['script', { src: '/resplay.js', defer: '' }]],
  themeConfig: { search: { provider: 'local' } },
};
