version: 2
updates:
  - package-ecosystem: github-actions
    directories: ["/", "/cli", "/notify", "/publish", "/triage"]
    schedule: { interval: monthly }
    cooldown: { default-days: 7 }
    groups:
      actions: { patterns: ["*"] }
  - package-ecosystem: docker
    directory: /
    schedule: { interval: monthly }
    cooldown: { default-days: 7 }
    ignore:
      - dependency-name: python
        update-types: [version-update:semver-major, version-update:semver-minor]
