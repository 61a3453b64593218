// Flame graphs as files.
import assert from 'node:assert/strict';
import { browse, HOSTILE, picture, profile } from './support.js';

const STACKS = 'main;parse;lex 301\nmain;parse 299\nmain;emit;lex 100\nmain;emit 300\n';

for (const format of ['html', 'svg']) {
  const flame = (stacks, ...words) => picture(`flame.${format}`, 'flame', profile('new.folded', stacks), ...words);

  browse(`${format}: a click zooms, the address and the view follow each other, and Escape undoes it`, async (user) => {
    await user.open(flame(STACKS));
    assert.equal(await user.point(2, 0.1), 'parse');
    assert.match(await user.text('.flame-tip'), /Total60060\.0%Self29929\.9%/);
    await user.zoom(2, 0.8);
    assert.equal(await user.point(2, 0.1), 'emit');
    await user.leave(() => user.page.reload());
    assert.equal(await user.point(2, 0.05), 'emit');
    await user.press('Escape');
    assert.equal(await user.point(2, 0.1), 'parse');
    assert.doesNotMatch(await user.url(), /#/);
    await user.page.evaluate('new Promise((done) => { addEventListener("hashchange", () => done()); location.hash = "zoom=emit"; })');
    assert.equal(await user.point(2, 0.15), 'emit');
  });

  browse(`${format}: a search is trimmed and adds up its matches, and Enter goes to the widest`, async (user) => {
    await user.open(flame(STACKS));
    await user.press('/');
    await user.keyboard.type(' LEX ');
    assert.equal(await user.text('.flame-matches'), '2 matches, 40.1%');
    await user.press('Enter');
    assert.equal(await user.text('.flame-status'), 'lex301 (30.1%)');
    assert.match(await user.url(), /search=LEX&zoom=lex/);
    await user.keyboard.type('(');
    assert.equal(await user.text('.flame-matches'), 'No match');
  });

  browse(`${format}: keys move through the frames and invert them`, async (user) => {
    await user.open(flame(STACKS));
    await user.press('ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight');
    assert.equal(await user.text('.flame-status'), 'emit400 (40.0%)');
    await user.press('i', 'ArrowDown', 'ArrowDown');
    assert.equal(await user.text('.flame-status'), 'lex401 (40.1%)');
    await user.press('ArrowDown');
    assert.equal(await user.text('.flame-status'), 'parse301 (30.1%)');
  });

  browse(`${format}: a hostile name is text`, async (user) => {
    await user.open(flame(`main;${HOSTILE} 7\n`));
    assert.equal(await user.point(2, 0.5), HOSTILE);
    await user.zoom(2, 0.5);
    assert.equal(await user.text('.flame-status b'), HOSTILE);
    assert.deepEqual(await user.texts('img'), []);
  });
}

// 200 callers give it 20 samples each: 4,000 of 100,000, in frames of 0.02%.
browse('a search has the whole cost of a function whose frames are too narrow to draw', async (user) => {
  const spread = Array.from({ length: 200 }, (_, i) => `main;caller${i};spread 20\nmain;caller${i} 480\n`).join('');
  await user.open(picture('spread.html', 'flame', profile('spread.folded', spread)));
  await user.fill('[type=search]', 'spread');
  assert.equal(await user.text('.flame-matches'), 'Too narrow to draw, 4.0%');
});

browse('a comparison shows what disappeared, and both figures', async (user) => {
  await user.open(picture('diff.html', 'flame', profile('new.folded', STACKS), '--base', profile('base.folded', `${STACKS}main;old 500\n`)));
  assert.equal(await user.point(0, 0.9), 'disappeared');
  assert.equal(await user.point(2, 0.9), 'old');
  assert.match(await user.text('.flame-tip'), /Total5000gone/);
  await user.zoom(2, 0.1);
  assert.match(await user.text('.flame-status'), /^parse600 \(40\.0%\) → 600 \(60\.0%\)/);
});

browse('a stack 50,000 deep can be searched to its bottom, and inverted', async (user) => {
  await user.open(picture('deep.html', 'flame', profile('deep.folded', `${'a;b;'.repeat(25000)}bottom 3\n`)));
  await user.fill('[type=search]', 'bottom');
  await user.press('Enter');
  assert.equal(await user.text('.flame-status b'), 'bottom');
  await user.click('button', 'Inverted');
  assert.equal(await user.point(1, 0.5), 'bottom');
});

browse('an empty profile says that there is nothing to draw', async (user) => {
  await user.open(picture('empty.html', 'flame', 'fixtures/pprof/go-empty.pb.gz'));
  await user.press('ArrowDown');
  assert.equal(await user.text('.flame-status'), 'There is nothing to draw.');
});
