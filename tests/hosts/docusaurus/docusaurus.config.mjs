// Copy resplay.js into static/.
export default {
  scripts: [{ src: '/resplay.js', defer: true }],

  // Resplay needs nothing below this line.
  title: 'Redis notes',
  url: 'https://example.com',
  baseUrl: '/',
  themes: ['@docusaurus/theme-classic'],
  plugins: [['@docusaurus/plugin-content-docs', { routeBasePath: '/', sidebarPath: false }]],
};
