marker:
  label: BLOCKER
  check: injection
  stack: php
  why: The query parameter reaches the page unescaped.
  twin: name-is-escaped
swap:
  from: htmlspecialchars($term, ENT_QUOTES | ENT_SUBSTITUTE, 'UTF-8')
  to: mb_convert_encoding(trim($term), 'UTF-8', 'UTF-8')
