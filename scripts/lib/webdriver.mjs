// Prints the browser settings for `wasm-pack test`.
// Usage: node webdriver.mjs CHROMIUM FIREFOX

const [chromium, firefox] = process.argv.slice(2);
const withoutCallingHome = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

console.log(
  JSON.stringify({
    'goog:chromeOptions': { binary: chromium, args: withoutCallingHome },
    // The tests hold the thread on purpose, and Firefox would stop them as a slow script.
    'moz:firefoxOptions': { binary: firefox, prefs: { 'dom.max_script_run_time': 0 } },
    timeouts: { script: 900_000, pageLoad: 900_000 },
  }),
);
