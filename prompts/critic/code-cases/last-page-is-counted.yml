marker:
  label: clean
  stack: typescript
  why: It rounds up, so a partly filled page counts.
  qualification: true
note: Show no empty page after a full one
path: catalogue/paging.ts
before: |
  const PAGE_SIZE = 25;

  /** Splits the items into pages. Every item is on exactly one. */
  export function pages<T>(items: readonly T[]): T[][] {
    const count = Math.floor(items.length / PAGE_SIZE) + 1;
    return Array.from({ length: count }, (_, page) => items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
  }
after: |
  const PAGE_SIZE = 25;

  /** Splits the items into pages. Every item is on exactly one. */
  export function pages<T>(items: readonly T[]): T[][] {
    const count = Math.ceil(items.length / PAGE_SIZE);
    return Array.from({ length: count }, (_, page) => items.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
  }
