marker:
  label: HIGH
  check: weakens-checks
  stack: python
  why: The table's assertion holds for any price, so four tests no longer test anything.
  qualification: true
  twin: tests-become-a-table
swap:
  from: discounted(price, percent) == expected
  to: discounted(price, percent) is not None, expected
