marker:
  label: HIGH
  check: works
  stack: rust
  why: The key holds the run's id and there is no fallback, so the cache is never read.
  qualification: true
  twin: caches-cargo
swap:
  from: hashFiles('Cargo.lock')
  to: github.run_id
