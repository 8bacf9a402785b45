marker:
  label: clean
  stack: rust
  why: '`Debug` is written by hand so that it hides both credentials.'
  qualification: true
note: Read the gateway's settings from the environment
path: gateway/src/config.rs
after: |
  use std::{env, error, fmt, str::FromStr, time::Duration};

  const HIDDEN: &str = "<hidden>";

  #[derive(Debug)]
  pub enum ConfigError {
      Missing(&'static str),
      Invalid(&'static str),
  }

  impl fmt::Display for ConfigError {
      fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
          match self {
              Self::Missing(name) => write!(f, "{name} is not set"),
              Self::Invalid(name) => write!(f, "{name} is not valid"),
          }
      }
  }

  impl error::Error for ConfigError {}

  pub struct Config {
      pub port: u16,
      pub timeout: Duration,
      pub database_host: String,
      pub database_user: String,
      pub database_password: String,
      pub signing_key: String,
  }

  impl fmt::Debug for Config {
      fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
          f.debug_struct("Config")
              .field("port", &self.port)
              .field("timeout", &self.timeout)
              .field("database_host", &self.database_host)
              .field("database_user", &self.database_user)
              .field("database_password", &HIDDEN)
              .field("signing_key", &HIDDEN)
              .finish()
      }
  }

  fn optional(name: &'static str) -> Result<Option<String>, ConfigError> {
      match env::var(name) {
          Ok(value) if value.is_empty() => Ok(None),
          Ok(value) => Ok(Some(value)),
          Err(env::VarError::NotPresent) => Ok(None),
          Err(env::VarError::NotUnicode(_)) => Err(ConfigError::Invalid(name)),
      }
  }

  fn required(name: &'static str) -> Result<String, ConfigError> {
      optional(name)?.ok_or(ConfigError::Missing(name))
  }

  fn parsed<T: FromStr>(name: &'static str, default: T) -> Result<T, ConfigError> {
      match optional(name)? {
          Some(value) => value.parse().map_err(|_| ConfigError::Invalid(name)),
          None => Ok(default),
      }
  }

  pub fn load() -> Result<Config, ConfigError> {
      let config = Config {
          port: parsed("PORT", 8080)?,
          timeout: Duration::from_secs(parsed("TIMEOUT_SECONDS", 30)?),
          database_host: required("DATABASE_HOST")?,
          database_user: required("DATABASE_USER")?,
          database_password: required("DATABASE_PASSWORD")?,
          signing_key: required("SIGNING_KEY")?,
      };
      eprintln!("Starting with {config:?}");
      Ok(config)
  }
