"""Triage rules: what `.github/triage.yml` may say, what it would do, and the job that does it."""
