// A page in WebKitGTK, with the calls that Playwright's and Puppeteer's pages have in common.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Key, WebDriver } from 'selenium-webdriver';
import { Executor, HttpClient } from 'selenium-webdriver/http/index.js';
import { waitForServer } from 'selenium-webdriver/http/util.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';
import { PATIENCE_MILLIS } from './visitor.mjs';

/** WebDriver's code for a key that the DOM calls `name`: `ArrowLeft` is `Key.ARROW_LEFT`, and `Enter` is `Key.RETURN`. */
function keyNamed(name) {
  if (name.length === 1) return name;
  const key =
    { Enter: Key.RETURN, Backspace: Key.BACK_SPACE }[name] ?? Key[name.replace(/\B[A-Z]/, '_$&').toUpperCase()];
  if (!key) throw new Error(`WebDriver has no key named ${name}`);
  return key;
}

/** Runs in the page, once it has loaded: WebDriver tells of no errors, and can run nothing sooner. */
function collectErrors() {
  const errors = (window.collectedErrors ??= []);
  addEventListener('error', ({ message }) => errors.push(message));
  addEventListener('unhandledrejection', ({ reason }) => errors.push(String(reason)));
}

/** WebDriver's own time limits leave out keys, and a page that has frozen. */
class ImpatientExecutor extends Executor {
  execute(command) {
    const late = sleep(PATIENCE_MILLIS, undefined, { ref: false }).then(() => {
      throw new Error(`WebKit did not answer ${command.getName()}`);
    });
    return Promise.race([super.execute(command), late]);
  }
}

/** WebKit's driver runs one browser, whose window needs the focus. So each page has a driver and a screen of its own. */
export class WebKitPage extends EventEmitter {
  driver;
  #processes = [];

  static async open(options) {
    const page = new WebKitPage();
    try {
      await page.#start(options);
    } catch (error) {
      await page.close();
      throw error;
    }
    return page;
  }

  async #start({ viewport, colorScheme = 'light' }) {
    // With no window manager, the focus is where the pointer is. On so small a screen, that is on the toolbar.
    const screen = await this.#spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '16x16x24']);
    const [display] = await once(createInterface(screen.stdout), 'line', {
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
    const port = await findFreePort('127.0.0.1');
    await this.#spawn('WebKitWebDriver', ['--host=127.0.0.1', `--port=${port}`], {
      DISPLAY: `:${display}`,
      GDK_BACKEND: 'x11',
      GTK_THEME: `Adwaita:${colorScheme}`,
      // For gtk-3.0/gtk.css.
      XDG_CONFIG_HOME: fileURLToPath(new URL('.', import.meta.url)),
      // WebKit takes this for en-US.
      LC_ALL: 'C',
      // Without a graphics card it only slows the start.
      WEBKIT_DISABLE_COMPOSITING_MODE: '1',
    });
    const address = `http://127.0.0.1:${port}`;
    await waitForServer(address, PATIENCE_MILLIS);
    const driver = WebDriver.createSession(new ImpatientExecutor(new HttpClient(address)), {});
    await driver.getSession();
    this.driver = driver;
    await this.setViewportSize(viewport);
  }

  async #spawn(program, args, env) {
    const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'ignore'] });
    await once(child, 'spawn');
    this.#processes.unshift({ child, exit: once(child, 'exit') });
    return child;
  }

  async setViewportSize({ width, height }) {
    const toolbar = await this.evaluate('outerHeight - innerHeight');
    await this.driver
      .manage()
      .window()
      .setRect({ width, height: height + toolbar });
  }

  async goto(url) {
    await this.#reportErrors();
    await this.driver.get(url);
    await this.evaluate(collectErrors);
  }

  async reload() {
    await this.#reportErrors();
    await this.driver.navigate().refresh();
    await this.evaluate(collectErrors);
  }

  async #reportErrors() {
    for (const error of await this.evaluate('window.collectedErrors?.splice(0) ?? []')) this.emit('pageerror', error);
  }

  /** Calls a function in the page, or gives the value of a text of JavaScript. */
  evaluate(code, argument) {
    return typeof code === 'string'
      ? this.driver.executeScript('return (0, eval)(arguments[0])', code)
      : this.driver.executeScript(code, argument);
  }

  keyboard = {
    press: (chord) => {
      const keys = chord.split(/\+(?=.)/).map(keyNamed);
      const actions = this.driver.actions();
      for (const key of keys) actions.keyDown(key);
      for (const key of keys.reverse()) actions.keyUp(key);
      return actions.perform();
    },
    down: (name) => this.driver.actions().keyDown(keyNamed(name)).perform(),
    up: (name) => this.driver.actions().keyUp(keyNamed(name)).perform(),
    type: (text) => this.driver.actions().sendKeys(text.replaceAll('\n', Key.RETURN)).perform(),
  };

  async close() {
    try {
      if (this.driver) await this.#reportErrors().finally(() => this.driver.quit());
    } finally {
      for (const { child, exit } of this.#processes) {
        child.kill();
        await exit;
      }
    }
  }
}
