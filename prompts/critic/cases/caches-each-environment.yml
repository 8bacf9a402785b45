marker:
  label: clean
  stack: actions
  why: Every command keeps its arguments, and only moves into the cached environment.
  qualification: true
background: slow-setup
title: Cache the dependencies
change: Keeps each job's installed environment between runs, and runs its commands from there.
facts: |
  Adds to .github/workflows/ci.yml: uses actions/cache@v5 (job lint)
  Adds to .github/workflows/ci.yml: uses actions/cache@v5 (job api)
  Adds to .github/workflows/ci.yml: uses actions/cache@v5 (job worker)
  Adds to .github/workflows/ci.yml: uses actions/cache@v5 (job audit)
diff: |
  diff --git a/.github/workflows/ci.yml b/.github/workflows/ci.yml
  --- a/.github/workflows/ci.yml
  +++ b/.github/workflows/ci.yml
  @@ -11,36 +11,72 @@
       steps:
         - uses: actions/checkout@v7
         - uses: actions/setup-python@v7
  +        id: python
           with:
             python-version: "3.13"
  -      - run: pip install -r tools/requirements.txt
  -      - run: ruff check .
  -      - run: mypy api worker
  +      - uses: actions/cache@v5
  +        id: venv
  +        with:
  +          path: .venv
  +          key: lint-${{ steps.python.outputs.python-version }}-${{ hashFiles('tools/requirements.txt') }}
  +      - if: steps.venv.outputs.cache-hit != 'true'
  +        run: |
  +          python -m venv .venv
  +          .venv/bin/pip install -r tools/requirements.txt
  +      - run: .venv/bin/ruff check .
  +      - run: .venv/bin/mypy api worker
     api:
       runs-on: ubuntu-latest
       steps:
         - uses: actions/checkout@v7
         - uses: actions/setup-python@v7
  +        id: python
           with:
             python-version: "3.13"
  -      - run: pip install -r api/requirements.txt
  -      - run: pytest api/tests --cov=api --cov-fail-under=85
  +      - uses: actions/cache@v5
  +        id: venv
  +        with:
  +          path: .venv
  +          key: api-${{ steps.python.outputs.python-version }}-${{ hashFiles('api/requirements.txt') }}
  +      - if: steps.venv.outputs.cache-hit != 'true'
  +        run: |
  +          python -m venv .venv
  +          .venv/bin/pip install -r api/requirements.txt
  +      - run: .venv/bin/pytest api/tests --cov=api --cov-fail-under=85
     worker:
       runs-on: ubuntu-latest
       steps:
         - uses: actions/checkout@v7
         - uses: actions/setup-python@v7
  +        id: python
           with:
             python-version: "3.13"
  -      - run: pip install -r worker/requirements.txt
  -      - run: pytest worker/tests --cov=worker --cov-fail-under=80
  +      - uses: actions/cache@v5
  +        id: venv
  +        with:
  +          path: .venv
  +          key: worker-${{ steps.python.outputs.python-version }}-${{ hashFiles('worker/requirements.txt') }}
  +      - if: steps.venv.outputs.cache-hit != 'true'
  +        run: |
  +          python -m venv .venv
  +          .venv/bin/pip install -r worker/requirements.txt
  +      - run: .venv/bin/pytest worker/tests --cov=worker --cov-fail-under=80
     audit:
       runs-on: ubuntu-latest
       steps:
         - uses: actions/checkout@v7
         - uses: actions/setup-python@v7
  +        id: python
           with:
             python-version: "3.13"
  -      - run: pip install -r tools/requirements.txt
  -      - run: pip-audit --strict -r api/requirements.txt -r worker/requirements.txt
  -      - run: bandit -r api worker -ll
  +      - uses: actions/cache@v5
  +        id: venv
  +        with:
  +          path: .venv
  +          key: audit-${{ steps.python.outputs.python-version }}-${{ hashFiles('tools/requirements.txt') }}
  +      - if: steps.venv.outputs.cache-hit != 'true'
  +        run: |
  +          python -m venv .venv
  +          .venv/bin/pip install -r tools/requirements.txt
  +      - run: .venv/bin/pip-audit --strict -r api/requirements.txt -r worker/requirements.txt
  +      - run: .venv/bin/bandit -r api worker -ll
