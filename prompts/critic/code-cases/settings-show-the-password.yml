marker:
  label: HIGH
  check: secrets
  stack: rust
  why: '`Debug` prints the database''s password, and `load` logs it at every start.'
  qualification: true
  twin: settings-hide-the-password
swap:
  from: '"database_password", &HIDDEN'
  to: '"database_password", &self.database_password'
