# The tests that drive Chromium and Firefox, and the linter of all JavaScript. They need Node.js 20, npm, Graphviz and
# the browsers (Debian: nodejs npm graphviz chromium firefox-esr). $CHROMIUM and $FIREFOX name other programs than
# those on the PATH, and BROWSERS=chromium leaves Firefox out.

BROWSER_MODULES := tests/browser/node_modules/.package-lock.json

$(BROWSER_MODULES): tests/browser/package-lock.json
	cd tests/browser && npm ci --ignore-scripts --no-audit --no-fund

.PHONY: test-browser lint-js
test-browser: $(BUILD)/profdb $(BROWSER_MODULES)
	PROFDB_PROGRAM=$(abspath $(BUILD)/profdb) node --test tests/browser/browser.test.js

lint-js: $(BROWSER_MODULES)
	tests/browser/node_modules/.bin/eslint --config tests/browser/eslint.config.js --max-warnings 0 cli tests/browser
