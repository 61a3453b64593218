// A warehouse, its server, and the browser that $ENGINE names.
// Any error in the console, dialog or request to the outside fails a test.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';

export const HOSTILE = '</script><img src=x onerror=alert(1)>';
const ROW = 20;
const HANG_MS = 300_000; // Only what would never happen takes this long.

export const directory = mkdtempSync(join(tmpdir(), 'profdb-browser-'));
const env = { ...process.env, PROFDB: join(directory, 'profiles.db') };
export const profdb = (...words) => String(execFileSync(process.env.PROFDB_PROGRAM, words, { env, stdio: 'pipe' }));

export function profile(name, stacks) {
  writeFileSync(join(directory, name), stacks);
  return join(directory, name);
}

export function picture(name, ...words) {
  profdb(...words, '-o', join(directory, name));
  return pathToFileURL(join(directory, name)).href;
}

const servers = [];

// Gives its address.
export async function serve(...words) {
  const server = spawn(process.env.PROFDB_PROGRAM, ['serve', '--port', '0', '--time-limit', '0', ...words], { env, stdio: ['ignore', 'pipe', 'ignore'] });
  servers.push(server);
  return String((await once(server.stdout, 'data'))[0]).trim();
}

function program(variable, ...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((place) => names.map((name) => join(place, name)));
  return process.env[variable] ?? paths.find(existsSync) ?? assert.fail(`install ${names[0]}, or set $${variable}`);
}

// Firefox has the dark theme, and Chromium the light one.
const LAUNCHES = {
  chromium: () => ({
    executablePath: program('CHROMIUM', 'chromium', 'chromium-browser'),
    args: ['--force-prefers-reduced-motion', '--disable-gpu', '--disable-quic', '--disable-component-update',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])],
  }),
  firefox: () => ({
    browser: 'firefox',
    executablePath: program('FIREFOX', 'firefox-esr', 'firefox'),
    extraPrefsFirefox: { 'ui.prefersReducedMotion': 1, 'browser.chrome.site_icons': false, 'layout.css.prefers-color-scheme.content-override': 0 },
  }),
};
const ENGINE = process.env.ENGINE ?? 'chromium';
let browser;

before(async () => {
  browser = await puppeteer.launch({ ...LAUNCHES[ENGINE](), timeout: HANG_MS, protocolTimeout: HANG_MS });
});

after(async () => {
  await browser?.close();
  for (const server of servers) server.kill();
  rmSync(directory, { recursive: true });
});

// What a person does with a page, by the mouse and the keyboard.
class User {
  constructor(page) {
    Object.assign(this, { page, keyboard: page.keyboard });
  }

  async open(url) {
    await this.page.goto(url);
    await this.drawn();
  }

  // Before a page is laid out and drawn, the browser may not deliver the pointer's events.
  drawn() {
    return this.page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  }

  url() {
    return this.page.evaluate('location.href');
  }

  texts(selector) {
    return this.page.$$eval(selector, (all) => all.map((each) => each.textContent));
  }

  async text(selector) {
    return (await this.texts(selector))[0];
  }

  value(selector) {
    return this.page.$eval(selector, (field) => field.value);
  }

  // The first element that shows and has that text, or else has it within.
  async find(selector, text = '') {
    const all = await this.page.$$(selector);
    const texts = await this.page.$$eval(selector, (each) => each.map((one) => (one.checkVisibility() ? one.textContent : null)));
    const at = texts.includes(text) && text ? texts.indexOf(text) : texts.findIndex((each) => each?.includes(text));
    return all[at] ?? assert.fail(`no ${selector} has '${text}' on ${await this.url()}`);
  }

  async click(selector, text) {
    await (await this.find(selector, text)).click();
  }

  // Waits for the page that an action leads to. One that Back brings from the cache has no event of loading.
  async leave(act) {
    const mark = String(Math.random());
    await this.page.evaluate(`window.left = '${mark}'`);
    await act();
    const hasArrived = `window.left !== '${mark}' && document.readyState === 'complete'`;
    for (const end = Date.now() + HANG_MS; !(await this.page.evaluate(hasArrived).catch(() => false));) {
      assert.ok(Date.now() < end, 'no page came');
      await new Promise((done) => setTimeout(done, 20));
    }
    await this.drawn();
  }

  follow(text, selector = 'a') {
    return this.leave(() => this.click(selector, text));
  }

  back() {
    return this.leave(() => this.page.evaluate('setTimeout(() => history.back())'));
  }

  async press(...keys) {
    for (const key of keys) await this.keyboard.press(key);
  }

  async fill(selector, text) {
    await this.page.$eval(selector, (field) => field.focus() ?? field.select());
    await this.press('Backspace');
    await this.keyboard.type(text);
  }

  // Presses Tab until the focus is on such an element.
  async tabTo(selector, text = '') {
    const isThere = (wanted, within) => document.activeElement.matches(wanted) && document.activeElement.textContent.includes(within);
    for (let presses = 0; !(await this.page.evaluate(isThere, selector, text)); presses++) {
      assert.ok(presses < 100, `Tab does not reach ${selector} ${text}`);
      await this.press('Tab');
    }
  }

  // Points at a row of the flame graph, at a fraction of its width, and gives the tooltip's name.
  async point(row, fraction) {
    await this.drawn();
    const box = await this.page.$eval('canvas', (canvas) => canvas.getBoundingClientRect().toJSON());
    await this.page.mouse.move(Math.round(box.x + box.width * fraction), Math.round(box.y + (row + 0.5) * ROW));
    await this.drawn();
    return (await this.text('.flame-tip:not([hidden]) b')) ?? null;
  }

  async zoom(row, fraction) {
    await this.point(row, fraction);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }
}

// `expected` fits the errors in the console that it brings about itself.
export function browse(name, act, expected = /^$/) {
  test(`${ENGINE}: ${name}`, async () => {
    const page = await browser.newPage();
    const faults = [];
    await page.setViewport({ width: 1100, height: 700 });
    page.setDefaultTimeout(HANG_MS);
    page.on('console', (message) => message.type() === 'error' && !expected.test(message.text()) && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => /^(http:\/\/127\.0\.0\.1:|file:|data:|about:)/.test(request.url()) || faults.push(request.url()));
    await act(new User(page)).finally(() => page.close());
    assert.deepEqual(faults, []);
  });
}
