"""Triage rules: what `.github/triage.yml` may say, and the steps that follow from it. It does no I/O."""
