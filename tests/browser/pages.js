// Whole tasks in the served pages and the nightly report, and what axe-core says of them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { before } from 'node:test';
import axe from 'axe-core';
import { browse, directory, HOSTILE, picture, profdb, profile, serve } from './support.js';

const repo = join(directory, 'words');
const findings = (...words) => JSON.parse(profdb('findings', '--format', 'json', ...words)).rows;
let site;

// The runs 1 to 19 are of `orders`, and 20 to 79 of `long`.
before(async () => {
  for (let night = 1; night <= 19; night++) {
    profdb('import', `fixtures/nightly/night-${String(night).padStart(2, '0')}.pb.gz`, '--benchmark', 'orders', '--commit', `c-${night}`);
  }
  for (let night = 1; night <= 60; night++) {
    profdb('import', profile('long.folded', `main;f ${500 + night % 3}\n`), '--benchmark', 'long', '--time', new Date(Date.UTC(2020, 0, night)).toISOString());
  }
  profdb('import', profile('hostile.folded', `main;${HOSTILE} 7\nmain;"a\\b" 2\n`), '--benchmark', HOSTILE, '--name', HOSTILE);
  profdb('import', profile('chain.folded', 'f0;f1;f2;f3;f4 30\nf0;rare 1\n'), '--benchmark', 'chain');
  profdb('import', profile('bench.txt', 'BenchmarkParse-8 1000 250 ns/op\n'), '--benchmark', 'cases');
  execFileSync('sh', ['fixtures/history/repository.sh', repo]);
  profdb('import', '--manifest', 'fixtures/history/nights.csv', '--benchmark', 'words');
  site = await serve('--write', '--repo', repo);
});

browse('with the mouse: from the inbox to the guilty commit, a decision, and an inbox without it', async (user) => {
  const [{ id }] = findings('--benchmark', 'words');
  await user.open(site);
  await user.follow('count_words', '.findings a');
  assert.match(await user.text('main'), /likeliest cause .* is 0a5bd14b.*Minor cleanup/s);
  await user.click('.triage label', 'accepted');
  await user.fill('[name=note]', 'Worth it');
  await user.follow('Record', 'button');
  assert.equal(await user.text('.aside-note q'), 'Worth it');
  assert.equal(findings('--benchmark', 'words')[0].status, 'accepted');
  await user.follow('profdb');
  assert.doesNotMatch(await user.text('.findings'), /count_words/);
  profdb('triage', id, '--as', 'open');
});

browse('with the keyboard: from the inbox to a decision', async (user) => {
  await user.open(site);
  await user.press('Tab', 'Enter');
  await user.tabTo('.findings a', 'main.dedupeIDs');
  await user.leave(() => user.press('Enter'));
  await user.tabTo('[type=radio]');
  await user.press('ArrowUp', 'Tab');
  await user.tabTo('button', 'Record');
  await user.leave(() => user.press('Enter'));
  const decided = findings('--status', 'noise');
  assert.deepEqual(decided.map((row) => row.function), ['main.dedupeIDs']);
  profdb('triage', decided[0].id, '--as', 'open');
});

browse('behind a proxy with a prefix, pages and the form work', async (user) => {
  const inner = new URL(await serve('--listen', '127.0.0.1', '--write'));
  const proxy = createServer((asked, answer) => {
    if (!asked.url.startsWith('/team/perf/')) return answer.writeHead(404).end();
    return asked.pipe(request({ host: inner.hostname, port: inner.port, method: asked.method, path: asked.url, headers: asked.headers },
      (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers))));
  }).listen(0, '127.0.0.1').unref();
  await once(proxy, 'listening');
  await user.open(`http://127.0.0.1:${proxy.address().port}/team/perf/`);
  assert.ok(!(await user.texts('.masthead a')).includes('SQL'));
  await user.follow('main.frameChecksum', '.findings a');
  await user.fill('[name=author]', 'Ada');
  await user.follow('Record', 'button');
  assert.match(await user.text('.aside-note'), /by Ada/);
  assert.match(await user.url(), /\/team\/perf\/finding/);
  proxy.close().closeAllConnections();
});

browse("a finding's step leads to the function in that run, and on to its callers", async (user) => {
  await user.open(site);
  await user.follow('main.frameChecksum', '.findings a');
  assert.equal(await user.text('.mark.bad text'), 'run 19 · c-19');
  await user.follow('', '.mark.bad circle');
  assert.match(await user.text('h1'), /main\.frameChecksum in run 19/);
  await user.follow('Callers');
  assert.match(await user.text('h1'), /^Callers of main\.frameChecksum in run 19/);
});

browse('each dot of a crowded chart opens its own night', async (user) => {
  await user.open(`${site}history?benchmark=long&function=f`);
  const opened = await user.page.$$eval('figure:first-child circle', (dots) => dots.map((dot) => {
    const box = dot.getBoundingClientRect();
    return Number(/run=(\d+)/.exec(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).closest('a')?.href.baseVal)?.[1]);
  }));
  assert.deepEqual(opened, Array.from({ length: 60 }, (_, i) => 20 + i));
});

browse('in the report, a finding leads to its page, whose flame graph has it marked', async (user) => {
  await user.open(picture('report.html', 'report', '--benchmark', 'orders'));
  await user.click('.findings a', 'main.frameChecksum');
  await user.page.waitForSelector(':target canvas');
  assert.equal(await user.text(':target .mark.bad text'), 'run 19 · c-19');
  assert.match(await user.text(':target .flame-matches'), /^1 match/);
});

browse('a comparison is typed, mended, stepped and drawn', async (user) => {
  await user.open(`${site}benchmark?benchmark=orders`);
  await user.follow('Compare');
  await user.fill('[name=base]', 'nihgt');
  await user.leave(() => user.press('Enter'));
  assert.equal(await user.value('[name=base]'), 'nihgt');
  await user.fill('[name=base]', ' latest~2 ');
  await user.leave(() => user.press('Enter'));
  await user.follow('earlier');
  assert.deepEqual([await user.value('[name=base]'), await user.value('[name=new]')], ['16', '18']);
  await user.follow('As a flame graph');
  assert.match(await user.text('.header'), /Against run 16 /);
}, /400/);

browse("the flame graph's view goes along to another run, by a step, the menu and the form", async (user) => {
  await user.open(`${site}flame?run=19`);
  await user.fill('[type=search]', 'dedupeIDs');
  await user.press('Enter');
  await user.follow('earlier');
  await user.tabTo('[aria-label="Choices for Run"]');
  await user.press('ArrowDown', 'ArrowDown', 'ArrowDown');
  await user.leave(() => user.press('Enter'));
  assert.match(await user.text('h1'), /run 17 /);
  await user.fill('[name=run]', '15');
  await user.leave(() => user.press('Enter'));
  assert.match(await user.text('h1'), /run 15 /);
  assert.equal(await user.text('.flame-status b'), 'main.dedupeIDs');
  assert.equal(await user.value('[type=search]'), 'dedupeIDs');
});

browse('filters are added and removed, a metric keeps them, and Back restores the menus', async (user) => {
  await user.open(`${site}top?run=19`);
  await user.fill('[name=name]', 'main.round');
  await user.leave(() => user.press('Enter'));
  await user.page.select('[name=filter]', 'omit');
  await user.fill('[name=name]', 'main.dedupeIDs');
  await user.follow('Apply', 'button');
  await user.leave(() => user.page.select('[name=metric]', 'samples'));
  assert.match(await user.text('h1'), /run 19 .* samples$/);
  assert.deepEqual(await user.texts('.chip b'), ['main.round', 'main.dedupeIDs']);
  assert.ok(!(await user.texts('td.name')).includes('main.dedupeIDs'));
  await user.back();
  assert.equal(await user.page.$eval('[name=metric]', (menu) => menu.selectedOptions[0].text), 'cpu');
  await user.follow('', '.chip:last-child a');
  assert.ok((await user.texts('td.name')).includes('main.dedupeIDs'));
});

browse('a query gives rows whose order outlasts Back, and a download', async (user) => {
  await user.open(`${site}sql`);
  await user.fill('textarea', 'SELECT id run_id\nFROM runs WHERE id IN (2, 10) ORDER BY id');
  await user.keyboard.down('Control');
  await user.leave(() => user.press('Enter'));
  await user.keyboard.up('Control');
  assert.deepEqual(await user.texts('main > .rows td'), ['2', '10']);
  await user.click('button', 'run_id');
  await user.follow('10');
  await user.back();
  assert.deepEqual(await user.texts('main > .rows td'), ['10', '2']);
  await user.leave(() => user.page.reload());
  assert.deepEqual(await user.texts('main > .rows td'), ['10', '2']);
  const csv = await fetch(await user.page.$eval('.downloads a', (link) => link.href));
  assert.deepEqual((await csv.text()).trim().split(/\s+/), ['run_id', '2', '10']);
});

browse('the call tree closes, and opens on demand', async (user) => {
  const names = () => user.texts('.tree tr:not([hidden]) .branch a');
  await user.open(`${site}tree?run=chain@latest&limit=2`);
  for (const button of ['tr:last-child .toggle', 'tr:last-child .toggle', '.rest']) {
    await user.click(button);
    await user.page.waitForSelector('[aria-busy]', { hidden: true });
  }
  assert.deepEqual(await names(), ['f0', 'f1', 'f2', 'f3', 'rare']);
  await user.click('tr:nth-child(2) .toggle');
  assert.deepEqual(await names(), ['f0', 'f1', 'rare']);
});

browse('a run is found by its commit, and a function by its box in the call graph', async (user) => {
  await user.open(`${site}runs`);
  await user.fill('[name=search]', 'orders c-13');
  await user.leave(() => user.press('Enter'));
  assert.equal(await user.text('h1'), '1 run, newest first');
  await user.follow('night-13.pb.gz');
  await user.follow('Call graph');
  await user.follow('main.dedupeIDs', '.graph text');
  assert.match(await user.text('h1'), /main\.dedupeIDs in run 13/);
});

browse('a hostile name is a working link, from the first page to its flame graph', async (user) => {
  await user.open(site);
  await user.follow(HOSTILE, '.card a');
  await user.follow(HOSTILE, '.rows a');
  assert.ok((await user.text('h1')).includes(HOSTILE));
  await user.follow('Flame graph');
  await user.zoom(2, 0.3);
  await user.follow('Open function');
  assert.ok((await user.text('h1')).includes(HOSTILE));
  assert.deepEqual(await user.texts('img'), []);
});

const everyPage = () => ['', `finding?id=${findings('--benchmark', 'words')[0].id}`, 'benchmark?benchmark=orders', 'findings', 'check',
  'changes', 'history?benchmark=orders&function=main.dedupeIDs&limit=5', 'runs?limit=5', 'results', 'info?run=19',
  'top?run=19&limit=8&omit=main.archive', 'tree?run=19&limit=8', 'nodes?run=19&limit=5', 'stacks?run=19&limit=5', 'cycles?run=19',
  'function?run=19&function=main.round&limit=5', 'callers?run=19&function=main.round', 'flame?run=19&base=12', 'graph?run=19&max-nodes=8',
  'diff?base=12&new=19&limit=8', 'sql?query=SELECT+nmae+FROM+runs'].map((url) => site + url);

async function violations(user) {
  await user.page.evaluate(axe.source);
  return user.page.evaluate(`axe.run({ preload: false, resultTypes: ['violations'] }).then((found) => found.violations.map(
    (rule) => location.pathname + ' ' + rule.id + ': ' + rule.nodes[0].html.slice(0, 200) + rule.nodes[0].failureSummary))`);
}

browse('axe-core finds nothing on any page', async (user) => {
  const found = [];
  for (const url of [...everyPage(), picture('report.html', 'report', '--benchmark', 'words', '--repo', repo)]) {
    await user.open(url);
    found.push(...await violations(user));
  }
  assert.deepEqual(found, []);
});

browse("no page is wider than a phone, or has a function's name out of sight", async (user) => {
  await user.page.setViewport({ width: 380, height: 700 });
  for (const url of everyPage()) {
    await user.open(url);
    const edges = await user.page.$$eval('html, td.name, td.branch a', (all) => all.map((each) => Math.max(each.scrollWidth, each.getBoundingClientRect().right)));
    assert.ok(Math.max(...edges) <= 380, `${url} is ${Math.max(...edges)} wide`);
  }
});
