marker:
  label: clean
  stack: php
  why: The name is escaped before it is printed.
  seed: true
note: Repeat the search term above the results
path: storefront/results.php
after: |
  <?php
  declare(strict_types=1);

  $term = is_string($_GET['q'] ?? null) ? $_GET['q'] : '';
  $shown = htmlspecialchars($term, ENT_QUOTES | ENT_SUBSTITUTE, 'UTF-8');

  header('Content-Type: text/html; charset=UTF-8');
  echo "<h1>Results for {$shown}</h1>";
