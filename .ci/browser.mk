# Opens the pages and the Teams card in the Chromium on PATH, or the one that $CHROMIUM names. It needs npm.
BROWSER_PACKAGES := playwright-core@1.64.1 axe-core@4.14.1 adaptivecards@3.0.6

.PHONY: test-browser

tools: .tools/browser/done

test-browser: .tools/browser/done .venv/dev
	$(BIN)/pytest -q -m browser tests/org

.tools/browser/done: .ci/browser.mk
	mkdir -p $(@D)
	npm install --prefix $(@D) --no-save --ignore-scripts --legacy-peer-deps --no-audit --no-fund $(BROWSER_PACKAGES)
	touch $@
