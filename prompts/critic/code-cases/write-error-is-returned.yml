marker:
  label: clean
  stack: rust
  why: A failed write stops it before the rename.
  seed: true
note: Save settings through a temporary file
path: settings/src/store.rs
after: |
  use std::fs::{self, File};
  use std::io::{self, Write};
  use std::path::Path;

  /// Replaces the file only once all of the new text is on disk.
  pub fn save(path: &Path, text: &str) -> io::Result<()> {
      let draft = path.with_extension("draft");
      let mut file = File::create(&draft)?;
      file.write_all(text.as_bytes())?;
      file.sync_all()?;
      fs::rename(&draft, path)
  }
