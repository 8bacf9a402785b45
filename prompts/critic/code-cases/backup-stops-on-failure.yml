marker:
  label: clean
  stack: shell
  why: A failed dump ends the script before any old backup is deleted.
note: Back up the orders nightly, and keep two weeks
path: operations/backup.sh
after: |
  #!/usr/bin/env bash
  set -euo pipefail
  umask 077

  folder=/var/backups/orders
  draft=$(mktemp "$folder/draft.XXXXXX")
  trap 'rm -f "$draft"' EXIT

  pg_dump --no-password orders | gzip >"$draft"
  mv "$draft" "$folder/orders-$(date -u +%F).sql.gz"
  find "$folder" -maxdepth 1 -name 'orders-*.sql.gz' -mtime +14 -delete
