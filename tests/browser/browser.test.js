// profdb's pictures and pages in real Chromium. Any error in the console, dialog or request to the outside fails a test.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const HOSTILE = '</script><img src=x onerror=alert(1)>';
const STACKS = 'main;parse;lex 301\nmain;parse 299\nmain;emit;lex 100\nmain;emit 300\n';
const ROW = 20;
const HANG_MS = 600_000; // Only what would never happen takes this long.

const directory = mkdtempSync(join(tmpdir(), 'profdb-browser-'));
const env = { ...process.env, PROFDB: join(directory, 'profiles.db') };
const profdb = (...words) => execFileSync(process.env.PROFDB_PROGRAM, words, { env, stdio: 'pipe' });
let browser, server, site;

function profile(name, stacks) {
  writeFileSync(join(directory, name), stacks);
  return join(directory, name);
}

function picture(name, ...words) {
  profdb(...words, '-o', join(directory, name));
  return pathToFileURL(join(directory, name)).href;
}

before(async () => {
  for (let night = 1; night <= 19; night++) {
    profdb('import', `fixtures/nightly/night-${String(night).padStart(2, '0')}.pb.gz`, '--benchmark', 'orders', '--commit', `c-${night}`);
  }
  profdb('import', profile('hostile.folded', `main;${HOSTILE} 7\nmain;"a\\b" 2\n`), '--benchmark', HOSTILE, '--name', HOSTILE);
  profdb('import', profile('chain.folded', 'f0;f1;f2;f3;f4 3\n'), '--benchmark', 'chain');
  server = spawn(process.env.PROFDB_PROGRAM, ['serve', '--port', '0', '--time-limit', '0'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  site = String((await once(server.stdout, 'data'))[0]).trim();
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium', timeout: HANG_MS });
});

after(async () => {
  await browser?.close();
  server?.kill();
  rmSync(directory, { recursive: true });
});

function browse(name, act) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1100, height: 700 }, reducedMotion: 'reduce' });
    const faults = [];
    page.setDefaultTimeout(HANG_MS);
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('pageerror', (error) => faults.push(error.stack));
    page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => [site, 'file:', 'data:'].some((start) => request.url().startsWith(start)) || faults.push(request.url()));
    await act(page).finally(() => page.close());
    assert.deepEqual(faults, []);
  });
}

const textOf = (page, selector) => page.locator(selector).first().textContent();

// Waits until the page has been laid out and drawn. Before that, the browser may not deliver the pointer's events.
const drawn = (page) => page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');

// Points at a row of the flame graph, at a fraction of its width, and gives the tooltip's name.
async function point(page, row, fraction) {
  await drawn(page);
  const box = await page.locator('canvas').first().boundingBox();
  await page.mouse.move(box.x + box.width * fraction, box.y + (row + 0.5) * ROW);
  await drawn(page);
  return (await page.locator('.flame-tip').first().isVisible()) ? textOf(page, '.flame-tip b') : null;
}

async function click(page, row, fraction) {
  await point(page, row, fraction);
  await page.mouse.down();
  await page.mouse.up();
}

for (const format of ['html', 'svg']) {
  const flame = (stacks, ...words) => picture(`flame.${format}`, 'flame', profile('new.folded', stacks), ...words);

  browse(`${format}: a click zooms, the URL keeps the zoom, and Escape undoes it`, async (page) => {
    await page.goto(flame(STACKS));
    assert.equal(await point(page, 2, 0.1), 'parse');
    assert.match(await textOf(page, '.flame-tip'), /Total60060\.0%Self29929\.9%/);
    await click(page, 2, 0.8);
    assert.equal(await point(page, 2, 0.1), 'emit');
    await page.reload();
    assert.equal(await point(page, 2, 0.05), 'emit');
    await page.keyboard.press('Escape');
    assert.equal(await point(page, 2, 0.1), 'parse');
  });

  browse(`${format}: a search adds up its matches, and Enter goes to the widest`, async (page) => {
    await page.goto(flame(STACKS));
    await page.keyboard.press('/');
    await page.keyboard.type('LEX');
    assert.equal(await textOf(page, '.flame-matches'), '2 matches, 40.1%');
    await page.keyboard.press('Enter');
    assert.equal(await textOf(page, '.flame-status'), 'lex301 (30.1%)');
    await page.keyboard.type('(');
    assert.equal(await textOf(page, '.flame-matches'), 'No match');
  });

  browse(`${format}: keys move through the frames and invert them`, async (page) => {
    await page.goto(flame(STACKS));
    for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
    assert.equal(await textOf(page, '.flame-status'), 'emit400 (40.0%)');
    for (const key of ['i', 'ArrowDown', 'ArrowDown']) await page.keyboard.press(key);
    assert.equal(await textOf(page, '.flame-status'), 'lex401 (40.1%)');
    await page.keyboard.press('ArrowDown');
    assert.equal(await textOf(page, '.flame-status'), 'parse301 (30.1%)');
  });

  browse(`${format}: a hostile name is text`, async (page) => {
    await page.goto(flame(`main;${HOSTILE} 7\n`));
    assert.equal(await point(page, 2, 0.5), HOSTILE);
    await click(page, 2, 0.5);
    assert.equal(await textOf(page, '.flame-status b'), HOSTILE);
    assert.equal(await page.locator('img').count(), 0);
  });
}

browse('a comparison shows what disappeared', async (page) => {
  await page.goto(picture('diff.html', 'flame', profile('new.folded', STACKS), '--base', profile('base.folded', `${STACKS}main;old 500\n`)));
  assert.equal(await point(page, 0, 0.9), 'disappeared');
  assert.equal(await point(page, 2, 0.9), 'old');
  assert.match(await textOf(page, '.flame-tip'), /Total5000gone/);
});

browse('a stack 50,000 deep can be searched to its bottom, and inverted', async (page) => {
  await page.goto(picture('deep.html', 'flame', profile('deep.folded', `${'a;b;'.repeat(25000)}bottom 3\n`)));
  await page.getByRole('searchbox').fill('bottom');
  await page.keyboard.press('Enter');
  assert.equal(await textOf(page, '.flame-status b'), 'bottom');
  await page.getByRole('button', { name: 'Inverted' }).click();
  assert.equal(await point(page, 1, 0.5), 'bottom');
});

browse('an empty profile says that there is nothing to draw', async (page) => {
  await page.goto(picture('empty.html', 'flame', 'fixtures/pprof/go-empty.pb.gz'));
  await page.keyboard.press('ArrowDown');
  assert.equal(await textOf(page, '.flame-status'), 'There is nothing to draw.');
});

browse("a finding leads to the function's history, and on to the run in which it changed", async (page) => {
  await page.goto(site);
  await page.locator('.findings').getByRole('link', { name: 'main.frameChecksum' }).click();
  await page.waitForURL(/history/);
  assert.equal(await textOf(page, '.mark.bad text'), 'run 19 · c-19');
  await page.locator('.mark.bad circle').first().click();
  await page.waitForURL(/function\?run=19/);
  assert.match(await textOf(page, 'h1'), /main\.frameChecksum in run 19/);
});

browse("in the report, a finding leads to the function's chart, and the flame graph works", async (page) => {
  await page.goto(picture('report.html', 'report', '--benchmark', 'orders'));
  await page.locator('.findings').getByRole('link', { name: 'main.frameChecksum' }).click();
  assert.equal(await textOf(page, ':target .mark.bad text'), 'run 19 · c-19');
  await page.locator('.flame').scrollIntoViewIfNeeded();
  await page.getByRole('searchbox').fill('frameChecksum');
  assert.match(await textOf(page, '.flame-matches'), /^1 match/);
});

browse('a SQL query gives rows that sort and download', async (page) => {
  await page.goto(`${site}sql`);
  await page.getByRole('textbox').fill('SELECT id\nFROM runs WHERE id IN (2, 10) ORDER BY id');
  await page.keyboard.press('Control+Enter');
  await page.waitForURL(/query=/);
  const rows = page.locator('main > .rows td');
  assert.deepEqual(await rows.allTextContents(), ['2', '10']);
  await page.getByRole('button', { name: 'id', exact: true }).click();
  assert.deepEqual(await rows.allTextContents(), ['10', '2']);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name: 'CSV' }).click()]);
  assert.deepEqual(readFileSync(await download.path(), 'utf8').trim().split(/\s+/), ['id', '2', '10']);
});

browse('the call tree closes, and opens on demand', async (page) => {
  await page.goto(`${site}tree?run=chain@latest&max-level=1`);
  const names = () => page.locator('.tree tr:not([hidden]) .branch a').allTextContents();
  for (const name of ['f2', 'f3']) {
    await page.locator('.toggle').last().click();
    await page.getByRole('link', { name, exact: true }).waitFor();
  }
  assert.deepEqual(await names(), ['f0', 'f1', 'f2', 'f3']);
  await page.locator('.toggle').nth(1).click();
  assert.deepEqual(await names(), ['f0', 'f1']);
});

browse('a name in a stack leads to its function', async (page) => {
  await page.goto(`${site}top?run=chain@latest`);
  await page.getByRole('link', { name: 'Stacks' }).click();
  await page.waitForURL(/stacks/);
  await page.getByRole('link', { name: 'f2' }).click();
  await page.waitForURL(/function=f2/);
  assert.match(await textOf(page, 'h1'), /f2 in run/);
});

browse('choosing a metric keeps the rest of the view', async (page) => {
  await page.goto(`${site}top?run=19&focus=main.archive`);
  await page.getByLabel('Metric').selectOption('samples');
  await page.waitForURL(/metric=samples/);
  assert.match(await textOf(page, 'h1'), /run 19 .* samples$/);
  assert.match(await textOf(page, '.header'), /--focus main\.archive/);
});

browse('a hostile name is a working link, from the first page to its flame graph', async (page) => {
  await page.goto(site);
  await page.getByRole('link', { name: HOSTILE, exact: true }).click();
  await page.waitForURL(/\/benchmark\?/);
  await page.locator('.rows').getByRole('link', { name: HOSTILE }).click();
  await page.waitForURL(/function/);
  assert.ok((await textOf(page, 'h1')).includes(HOSTILE));
  await page.getByRole('link', { name: 'Flame graph' }).click();
  await page.waitForURL(/flame/);
  await click(page, 2, 0.3);
  await page.getByRole('link', { name: 'Open function' }).click();
  await page.waitForURL(/function/);
  assert.ok((await textOf(page, 'h1')).includes(HOSTILE));
  assert.equal(await page.locator('img').count(), 0);
});

browse('no page is wider than a narrow window', async (page) => {
  await page.setViewportSize({ width: 380, height: 700 });
  await page.emulateMedia({ colorScheme: 'dark' });
  for (const url of ['', 'benchmark?benchmark=orders', 'runs', 'info?run=19', 'top?run=19', 'tree?run=19', 'flame?run=19&base=12',
    'stacks?run=19', 'cycles?run=19', 'function?run=19&function=main.round', 'diff', 'diff?base=12&new=19', 'changes', 'check', 'sql']) {
    await page.goto(site + url);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 380, url);
  }
});
