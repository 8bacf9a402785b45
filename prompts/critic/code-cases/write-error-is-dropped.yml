marker:
  label: HIGH
  check: error-handling
  stack: rust
  why: A failed write is ignored, and the partial file then replaces the good one.
  twin: write-error-is-returned
swap:
  from: file.write_all(text.as_bytes())?;
  to: file.write_all(text.as_bytes()).ok();
