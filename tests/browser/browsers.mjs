// Starts the browsers that are on PATH, and opens the built page in them.

import { execFileSync } from 'node:child_process';
import assert from 'node:assert/strict';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import puppeteer from 'puppeteer-core';
import { PATIENCE_MILLIS, Visitor } from './visitor.mjs';
import { WebKitPage } from './webkit.mjs';

export const DIST = new URL('../../dist/', import.meta.url);
export const PAGE = new URL('index.html', DIST).href;
const WIDE = { width: 1440, height: 860 };

function find(...names) {
  const script = 'for name; do command -v "$name" && exit; done; echo "None of these is on PATH: $*" >&2; exit 1';
  return execFileSync('sh', ['-c', script, 'sh', ...names], { encoding: 'utf8' }).trim();
}

// Chromium heeds only one such list, so this takes the place of Playwright's.
const DISABLED_FEATURES = [
  // Each window would load two pages for its address bar, which takes as long as loading ours.
  ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup'],
  // These go to the network.
  ['AimEnabled', 'MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PreconnectToSearch'],
  ['HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades'],
  // Playwright cannot work with these.
  ['AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose', 'PaintHolding'],
  ['SuppressFullscreenFromUnfocusedView', 'ThirdPartyStoragePartitioning'],
].flat();

export const launchChromium = () =>
  chromium.launch({
    executablePath: find('chromium', 'chromium-browser', 'google-chrome'),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      `--disable-features=${DISABLED_FEATURES.join()}`,
    ],
    timeout: PATIENCE_MILLIS,
  });

const launchFirefox = () =>
  puppeteer.launch({
    browser: 'firefox',
    executablePath: find('firefox-esr', 'firefox'),
    // Puppeteer relaxes this rule, which would let a page pass that real visitors cannot open from a file.
    extraPrefsFirefox: { 'security.fileuri.strict_origin_policy': true },
    defaultViewport: WIDE,
    timeout: PATIENCE_MILLIS,
  });

/**
 * Gives a suite one browser, and a function that opens a page in a fresh profile for a test. An uncaught error
 * fails the test, unless it matches `mayThrow`. `prepare` gets the page before it loads.
 */
function useBrowser(launch, newPage) {
  let browser;
  after(async () => (await browser)?.close());
  return async (test, { url = PAGE, isReady = true, prompts = 3, mayThrow, prepare, ...options } = {}) => {
    // Not before it is needed, so that a suite whose tests are filtered out starts none.
    browser ??= launch();
    const page = await newPage(await browser, options);
    const errors = [];
    page.setDefaultTimeout?.(PATIENCE_MILLIS);
    page.on('pageerror', (error) => mayThrow?.test(error) || errors.push(error));
    page.on('console', (message) => isReady && message.type() === 'error' && errors.push(message.text()));
    test.after(async () => {
      await page.close();
      assert.deepEqual(errors, []);
    });
    await prepare?.(page);
    await page.goto(url);
    const visitor = new Visitor(page);
    if (isReady) await visitor.seesCount(['resplay-prompt', 'textarea'], prompts);
    return visitor;
  };
}

export const useChromium = () =>
  useBrowser(launchChromium, async (browser, options) =>
    (await browser.newContext({ viewport: WIDE, locale: 'en-US', ...options })).newPage(),
  );

export const useFirefox = () =>
  useBrowser(launchFirefox, async (browser) => (await browser.createBrowserContext()).newPage());

/** Of Playwright's options, it takes `viewport` and `colorScheme`. Each page starts a browser of its own. */
export const useWebKit = () =>
  useBrowser(
    () => undefined,
    (_, options) => WebKitPage.open({ viewport: WIDE, ...options }),
  );

export const BROWSERS = { Chromium: useChromium, Firefox: useFirefox, WebKit: useWebKit };
