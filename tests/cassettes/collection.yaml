interactions:
- request:
    body: '{"query":"query Overview($owner: String!, $name: String!, $contents: Boolean!,
      $checks: Boolean!) {\n  viewer {\n    login\n  }\n  repository(owner: $owner,
      name: $name) {\n    createdAt\n    isPrivate\n    hasIssuesEnabled\n    ownFolder:
      object(expression: \"HEAD:.github/sensorloop\") @include(if: $contents) {\n      ...
      on Tree {\n        entries {\n          name\n          mode\n          object
      {\n            ... on Blob {\n              text\n            }\n          }\n        }\n      }\n    }\n    defaultBranchRef
      @include(if: $contents) {\n      name\n      target {\n        oid\n        ...
      on Commit {\n          statusCheckRollup @include(if: $checks) {\n            ...CheckResults\n          }\n        }\n      }\n    }\n  }\n}\n\nfragment
      CheckResults on StatusCheckRollup {\n  contexts(first: 100) {\n    nodes {\n      ...
      on CheckRun {\n        name\n        conclusion\n      }\n      ... on StatusContext
      {\n        name: context\n        state\n      }\n    }\n  }\n}","operationName":"Overview","variables":{"owner":"acme","name":"widget","contents":true,"checks":true}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"viewer": {"login": "github-actions[bot]"}, "repository":
        {"createdAt": "2020-12-23T06:00:00Z", "isPrivate": false, "hasIssuesEnabled":
        true, "ownFolder": null, "defaultBranchRef": {"name": "main", "target": {"oid":
        "b4cf9c19aa8f839f69c9158c1e1798603dc4d4be", "statusCheckRollup": null}}}}}'
    headers:
      content-length:
      - '300'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"query Issues($owner: String!, $name: String!, $size: Int!, $after:
      String, $states: [IssueState!], $direction: OrderDirection = DESC, $counts:
      Boolean = false, $since: DateTime) {\n  repository(owner: $owner, name: $name)
      {\n    items: issues(\n      first: $size\n      after: $after\n      states:
      $states\n      orderBy: { field: UPDATED_AT, direction: $direction }\n    )
      {\n      pageInfo {\n        ...Page\n      }\n      nodes {\n        ...IssueHistory\n      }\n    }\n    open:
      issues(first: 1, states: OPEN) @include(if: $counts) {\n      totalCount\n    }\n    closed:
      issues(first: 1, filterBy: { states: CLOSED, since: $since }) @include(if: $counts)
      {\n      totalCount\n    }\n  }\n}\n\nfragment IssueHistory on Issue {\n  id\n  number\n  createdAt\n  updatedAt\n  closedAt\n  closed\n  authorAssociation\n  title\n  lastEditedAt\n  editor
      {\n    ...Account\n  }\n  author {\n    ...Account\n  }\n  labels(first: 50)
      {\n    nodes {\n      name\n    }\n  }\n  events: timelineItems(\n    first:
      100\n    itemTypes: [\n      ISSUE_COMMENT\n      CLOSED_EVENT\n      REOPENED_EVENT\n      LABELED_EVENT\n      ASSIGNED_EVENT\n      UNASSIGNED_EVENT\n    ]\n  )
      {\n    ...IssueEvents\n  }\n}\n\nfragment IssueEvents on IssueTimelineItemsConnection
      {\n  pageInfo {\n    ...Page\n  }\n  nodes {\n    ...Happening\n  }\n}\n\nfragment
      Happening on Node {\n  __typename\n  ... on IssueComment {\n    createdAt\n    authorAssociation\n    author
      {\n      ...Account\n    }\n  }\n  ... on ClosedEvent {\n    createdAt\n    actor
      {\n      ...Account\n    }\n    closer {\n      __typename\n    }\n  }\n  ...
      on LabeledEvent {\n    createdAt\n    actor {\n      ...Account\n    }\n    label
      {\n      name\n    }\n  }\n  ... on ReopenedEvent {\n    createdAt\n    actor
      {\n      ...Account\n    }\n  }\n  ... on AssignedEvent {\n    createdAt\n    actor
      {\n      ...Account\n    }\n    assignee {\n      ...Account\n    }\n  }\n  ...
      on UnassignedEvent {\n    createdAt\n    actor {\n      ...Account\n    }\n    assignee
      {\n      ...Account\n    }\n  }\n}\n\nfragment Account on Actor {\n  __typename\n  login\n}\n\nfragment
      Page on PageInfo {\n  hasNextPage\n  endCursor\n}","operationName":"Issues","variables":{"owner":"acme","name":"widget","counts":true,"since":null,"size":50}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"repository": {"items": {"pageInfo": {"hasNextPage": false,
        "endCursor": "[-1738303200, 2]"}, "nodes": [{"id": "acme/widget 2", "number":
        2, "createdAt": "2025-01-31T06:00:00Z", "updatedAt": "2025-01-31T06:00:00Z",
        "closedAt": null, "closed": false, "authorAssociation": "CONTRIBUTOR", "title":
        "A title", "lastEditedAt": null, "editor": null, "author": null, "labels":
        {"nodes": []}, "events": {"pageInfo": {"hasNextPage": false, "endCursor":
        null}, "nodes": []}}]}, "open": {"totalCount": 1}, "closed": {"totalCount":
        0}}}}'
    headers:
      content-length:
      - '535'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"query Pulls($owner: String!, $name: String!, $size: Int!, $after:
      String, $states: [PullRequestState!], $direction: OrderDirection = DESC, $counts:
      Boolean = false) {\n  repository(owner: $owner, name: $name) {\n    items: pullRequests(\n      first:
      $size\n      after: $after\n      states: $states\n      orderBy: { field: UPDATED_AT,
      direction: $direction }\n    ) {\n      pageInfo {\n        ...Page\n      }\n      nodes
      {\n        ...PullHistory\n      }\n    }\n    open: pullRequests(first: 1,
      states: OPEN) @include(if: $counts) {\n      totalCount\n    }\n    all: pullRequests(first:
      1) @include(if: $counts) {\n      totalCount\n    }\n  }\n}\n\nfragment PullHistory
      on PullRequest {\n  __typename\n  id\n  number\n  createdAt\n  updatedAt\n  closedAt\n  closed\n  authorAssociation\n  title\n  lastEditedAt\n  editor
      {\n    ...Account\n  }\n  mergedAt\n  isDraft\n  additions\n  deletions\n  headRefName\n  isCrossRepository\n  author
      {\n    ...Account\n  }\n  labels(first: 50) {\n    nodes {\n      name\n    }\n  }\n  reviewThreads(first:
      1) {\n    totalCount\n    nodes {\n      comments(first: 1) {\n        nodes
      {\n          author {\n            ...Account\n          }\n        }\n      }\n    }\n  }\n  replies:
      reviews(first: 100, states: COMMENTED) {\n    ...Reviews\n  }\n  pullEvents:
      timelineItems(\n    first: 100\n    itemTypes: [\n      ISSUE_COMMENT\n      CLOSED_EVENT\n      REOPENED_EVENT\n      LABELED_EVENT\n      UNLABELED_EVENT\n      ASSIGNED_EVENT\n      UNASSIGNED_EVENT\n      PULL_REQUEST_REVIEW\n      MERGED_EVENT\n      READY_FOR_REVIEW_EVENT\n      CONVERT_TO_DRAFT_EVENT\n      PULL_REQUEST_COMMIT\n      HEAD_REF_FORCE_PUSHED_EVENT\n      REVIEW_REQUESTED_EVENT\n      REVIEW_REQUEST_REMOVED_EVENT\n    ]\n  )
      {\n    ...PullEvents\n  }\n}\n\nfragment PullEvents on PullRequestTimelineItemsConnection
      {\n  pageInfo {\n    ...Page\n  }\n  nodes {\n    ...Happening\n    ...Review\n    ...
      on UnlabeledEvent {\n      createdAt\n      actor {\n        ...Account\n      }\n      label
      {\n        name\n      }\n    }\n    ... on MergedEvent {\n      createdAt\n      actor
      {\n        ...Account\n      }\n    }\n    ... on ReadyForReviewEvent {\n      createdAt\n      actor
      {\n        ...Account\n      }\n    }\n    ... on ConvertToDraftEvent {\n      createdAt\n      actor
      {\n        ...Account\n      }\n    }\n    ... on PullRequestCommit {\n      commit
      {\n        ...Making\n      }\n    }\n    ... on HeadRefForcePushedEvent {\n      createdAt\n      actor
      {\n        ...Account\n      }\n    }\n    ... on ReviewRequestedEvent {\n      createdAt\n      actor
      {\n        ...Account\n      }\n      requestedReviewer {\n        __typename\n        ...Account\n      }\n    }\n    ...
      on ReviewRequestRemovedEvent {\n      createdAt\n      actor {\n        ...Account\n      }\n      requestedReviewer
      {\n        __typename\n        ...Account\n      }\n    }\n  }\n}\n\nfragment
      Happening on Node {\n  __typename\n  ... on IssueComment {\n    createdAt\n    authorAssociation\n    author
      {\n      ...Account\n    }\n  }\n  ... on ClosedEvent {\n    createdAt\n    actor
      {\n      ...Account\n    }\n    closer {\n      __typename\n    }\n  }\n  ...
      on LabeledEvent {\n    createdAt\n    actor {\n      ...Account\n    }\n    label
      {\n      name\n    }\n  }\n  ... on ReopenedEvent {\n    createdAt\n    actor
      {\n      ...Account\n    }\n  }\n  ... on AssignedEvent {\n    createdAt\n    actor
      {\n      ...Account\n    }\n    assignee {\n      ...Account\n    }\n  }\n  ...
      on UnassignedEvent {\n    createdAt\n    actor {\n      ...Account\n    }\n    assignee
      {\n      ...Account\n    }\n  }\n}\n\nfragment Making on Commit {\n  committedDate\n  author
      {\n    name\n    user {\n      login\n    }\n  }\n  committer {\n    name\n    user
      {\n      login\n    }\n  }\n}\n\nfragment Reviews on PullRequestReviewConnection
      {\n  pageInfo {\n    ...Page\n  }\n  nodes {\n    ...Review\n  }\n}\n\nfragment
      Review on PullRequestReview {\n  __typename\n  submittedAt\n  state\n  authorAssociation\n  authorCanPushToRepository\n  author
      {\n    ...Account\n  }\n}\n\nfragment Account on Actor {\n  __typename\n  login\n}\n\nfragment
      Page on PageInfo {\n  hasNextPage\n  endCursor\n}","operationName":"Pulls","variables":{"owner":"acme","name":"widget","counts":true,"since":null,"size":24}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"repository": {"items": {"pageInfo": {"hasNextPage": false,
        "endCursor": "[-1781409600, 1]"}, "nodes": [{"__typename": "PullRequest",
        "id": "acme/widget 1", "number": 1, "createdAt": "2026-06-14T00:00:00Z", "updatedAt":
        "2026-06-14T04:00:00Z", "closedAt": null, "closed": false, "authorAssociation":
        "CONTRIBUTOR", "title": "A title", "lastEditedAt": null, "editor": null, "mergedAt":
        null, "isDraft": false, "additions": 10, "deletions": 2, "headRefName": "patch",
        "isCrossRepository": false, "author": {"__typename": "User", "login": "contributor-1"},
        "labels": {"nodes": []}, "reviewThreads": {"totalCount": 0, "nodes": []},
        "replies": {"pageInfo": {"hasNextPage": false, "endCursor": null}, "nodes":
        []}, "pullEvents": {"pageInfo": {"hasNextPage": false, "endCursor": "0"},
        "nodes": [{"__typename": "PullRequestReview", "submittedAt": "2026-06-14T04:00:00Z",
        "state": "APPROVED", "authorAssociation": "MEMBER", "authorCanPushToRepository":
        true, "author": {"__typename": "User", "login": "maintainer-1"}}]}}]}, "open":
        {"totalCount": 1}, "all": {"totalCount": 1}}}}'
    headers:
      content-length:
      - '1079'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"fragment Making on Commit {\n  committedDate\n  author {\n    name\n    user
      {\n      login\n    }\n  }\n  committer {\n    name\n    user {\n      login\n    }\n  }\n}\n\nfragment
      Account on Actor {\n  __typename\n  login\n}\n\nquery PullStatuses($ids: [ID!]!,
      $checks: Boolean!, $results: Boolean!) {\n  nodes(ids: $ids) {\n    ...PullStatus\n  }\n}\n\nfragment
      PullStatus on PullRequest {\n  id\n  number\n  createdAt\n  updatedAt\n  mergeable\n  isDraft\n  reviewDecision\n  isInMergeQueue\n  baseRefName\n  author
      {\n    ...Account\n  }\n  autoMergeRequest {\n    enabledAt\n  }\n  reviewRequests(first:
      15) {\n    nodes {\n      requestedReviewer {\n        __typename\n        ...
      on User {\n          login\n        }\n      }\n    }\n  }\n  head: commits(last:
      1) {\n    nodes {\n      commit {\n        ...Making\n        checkSuites(first:
      50) @include(if: $checks) {\n          nodes {\n            createdAt\n            conclusion\n            app
      {\n              slug\n            }\n          }\n        }\n        statusCheckRollup
      @include(if: $checks) {\n          state\n          ...CheckResults @include(if:
      $results)\n        }\n      }\n    }\n  }\n}\n\nfragment CheckResults on StatusCheckRollup
      {\n  contexts(first: 100) {\n    nodes {\n      ... on CheckRun {\n        name\n        conclusion\n      }\n      ...
      on StatusContext {\n        name: context\n        state\n      }\n    }\n  }\n}","operationName":"PullStatuses","variables":{"owner":"acme","name":"widget","checks":true,"results":false,"ids":["acme/widget
      1"]}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"nodes": [{"id": "acme/widget 1", "number": 1, "createdAt":
        "2026-06-14T00:00:00Z", "updatedAt": "2026-06-14T04:00:00Z", "mergeable":
        "MERGEABLE", "isDraft": false, "reviewDecision": null, "isInMergeQueue": false,
        "baseRefName": "main", "author": {"__typename": "User", "login": "contributor-1"},
        "autoMergeRequest": null, "reviewRequests": {"nodes": []}, "head": {"nodes":
        [{"commit": {"committedDate": "2026-06-14T00:00:00Z", "author": {"name": "A
        name", "user": null}, "committer": {"name": "A name", "user": null}, "checkSuites":
        {"nodes": []}, "statusCheckRollup": null}}]}}]}}'
    headers:
      content-length:
      - '592'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers: {}
    method: GET
    uri: http://127.0.0.1/repos/acme/widget/actions/runs?per_page=100&page=1&exclude_pull_requests=true
  response:
    body:
      string: '{"workflow_runs": [{"id": 1, "check_suite_node_id": "acme/widget suite-1",
        "name": "CI", "event": "push", "conclusion": "success", "run_attempt": 1,
        "created_at": "2026-06-13T06:00:00Z", "updated_at": "2026-06-13T06:07:00Z",
        "path": ".github/workflows/ci.yml", "head_sha": "commit-1", "head_branch":
        "main", "run_started_at": "2026-06-13T06:00:00Z", "repository": {"id": 1},
        "head_repository": {"id": 1}}]}'
    headers:
      content-length:
      - '406'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"query Workflows($owner: String!, $name: String!, $folder: String!)
      {\n  repository(owner: $owner, name: $name) {\n    object(expression: $folder)
      {\n      ... on Tree {\n        entries {\n          path\n          mode\n          object
      {\n            ... on Blob {\n              text\n              isTruncated\n            }\n          }\n        }\n      }\n    }\n  }\n}","operationName":"Workflows","variables":{"owner":"acme","name":"widget","folder":"b4cf9c19aa8f839f69c9158c1e1798603dc4d4be:.github/workflows"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"repository": {"object": {"entries": [{"path": ".github/workflows/ci.yml",
        "mode": 33188, "object": {"text": "on: push\njobs:\n  test:\n    runs-on:
        ubuntu-latest\n    steps:\n      - run: make\n", "isTruncated": false}}]}}}}'
    headers:
      content-length:
      - '235'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"fragment Page on PageInfo {\n  hasNextPage\n  endCursor\n}\n\nquery
      Jobs($ids: [ID!]!, $first: Int, $last: Int, $after: String) {\n  nodes(ids:
      $ids) {\n    ... on CheckSuite {\n      checkRuns(\n        first: $first\n        last:
      $last\n        after: $after\n        filterBy: { checkType: ALL }\n      )
      {\n        pageInfo {\n          ...Page\n        }\n        nodes {\n          id\n          name\n          conclusion\n          started_at:
      startedAt\n          completed_at: completedAt\n        }\n      }\n    }\n  }\n}","operationName":"Jobs","variables":{"owner":"acme","name":"widget","first":100,"ids":["acme/widget
      suite-1"]}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"nodes": [{"checkRuns": {"pageInfo": {"hasNextPage": false,
        "endCursor": "0"}, "nodes": [{"id": "acme/widget 1.0", "name": "test", "conclusion":
        "SUCCESS", "started_at": "2026-06-13T06:00:00Z", "completed_at": "2026-06-13T06:07:00Z"}]}}]}}'
    headers:
      content-length:
      - '249'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"query HasSteps($ids: [ID!]!) {\n  nodes(ids: $ids) {\n    ...
      on CheckRun {\n      steps(first: 1) {\n        totalCount\n      }\n    }\n  }\n}","operationName":"HasSteps","variables":{"owner":"acme","name":"widget","ids":["acme/widget
      1.0"]}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"nodes": [{"steps": {"totalCount": 1}}]}}'
    headers:
      content-length:
      - '51'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: ''
    headers: {}
    method: GET
    uri: http://127.0.0.1/repos/acme/widget/actions/runs/1/jobs?per_page=100&page=1&filter=all
  response:
    body:
      string: '{"jobs": [{"id": 1000, "name": "test", "conclusion": "success", "created_at":
        "2026-06-13T06:00:00Z", "started_at": "2026-06-13T06:00:00Z", "completed_at":
        "2026-06-13T06:07:00Z", "run_attempt": 1, "steps": [{"name": "Run", "started_at":
        "2026-06-13T06:00:00Z", "completed_at": "2026-06-13T06:00:00Z", "conclusion":
        "success"}]}]}'
    headers:
      content-length:
      - '330'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"query Histories($owner: String!, $name: String!, $v0: String!)
      {\n  repository(owner: $owner, name: $name) {\n    defaultBranchRef {\n      target
      {\n        ... on Commit {\n          v0: history(first: 50, path: $v0, since:
      \"2026-02-10T06:00:00+00:00\") {\n            nodes {\n              oid\n              committedDate\n              messageHeadline\n              parents(first:
      1) {\n                nodes {\n                  oid\n                }\n              }\n            }\n          }\n        }\n      }\n    }\n  }\n}","variables":{"owner":"acme","name":"widget","v0":".github/workflows/ci.yml"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"repository": {"defaultBranchRef": {"target": {"v0": {"nodes":
        [{"oid": "b4cf9c19aa8f839f69c9158c1e1798603dc4d4be", "committedDate": "2026-06-15T06:00:00+00:00",
        "messageHeadline": "Edit", "parents": {"nodes": []}}]}}}}}}'
    headers:
      content-length:
      - '231'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
- request:
    body: '{"query":"query Busy {\n  user0: user(login: \"maintainer-1\") {\n    status
      {\n      indicatesLimitedAvailability\n    }\n  }\n}","variables":{"owner":"acme","name":"widget"}}'
    headers:
      content-type:
      - application/json
    method: POST
    uri: http://127.0.0.1/graphql
  response:
    body:
      string: '{"data": {"user0": {"status": null}}}'
    headers:
      content-length:
      - '37'
      content-type:
      - application/json
      date:
      - Mon, 15 Jun 2026 06:00:00 GMT
    http_version: HTTP/1.0
    status:
      code: 200
      message: OK
version: 1
