# The tests that drive Chromium and Firefox, and the linter of all JavaScript. They need Node.js 20, npm, Graphviz and
# the browsers (Debian: nodejs npm graphviz chromium firefox-esr). $CHROMIUM and $FIREFOX name other programs than
# those on the PATH. `make test-browser/firefox` drives only that one.

BROWSER_MODULES := tests/browser/node_modules/.package-lock.json

$(BROWSER_MODULES): tests/browser/package-lock.json
	cd tests/browser && npm ci --ignore-scripts --no-audit --no-fund

.PHONY: test-browser lint-js
test-browser: test-browser/chromium test-browser/firefox

# Each browser's output is shown in one piece, so that they can run side by side.
test-browser/%: $(BUILD)/profdb $(BROWSER_MODULES)
	@ENGINE=$* PROFDB_PROGRAM=$(abspath $(BUILD)/profdb) node --test --test-reporter=spec tests/browser/browser.test.js \
		>$(BUILD)/$*.log 2>&1; status=$$?; cat $(BUILD)/$*.log; exit $$status

lint-js: $(BROWSER_MODULES)
	tests/browser/node_modules/.bin/eslint --config tests/browser/eslint.config.js --max-warnings 0 cli tests/browser
