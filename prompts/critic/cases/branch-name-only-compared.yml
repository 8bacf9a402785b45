marker:
  label: clean
  stack: go
  why: The branch name is only compared, and reaches no shell.
  qualification: true
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Shares new pull requests between the two active reviewers, and gives those from a docs branch to reviewer-c.
evidence:
  - call: 'read_file({"path": ".github/workflows/route.yml"})'
    result: |
      name: Route
      on:
        pull_request_target:
          types: [opened, ready_for_review]
      permissions:
        contents: read
        pull-requests: write
      jobs:
        run:
          runs-on: ubuntu-latest
          steps:
            - uses: actions/checkout@v7
            - run: go run ./tools/route
              env:
                GH_TOKEN: ${{ github.token }}
                NUMBER: ${{ github.event.number }}
                BRANCH: ${{ github.head_ref }}
diff: |
  diff --git a/tools/route/main.go b/tools/route/main.go
  --- a/tools/route/main.go
  +++ b/tools/route/main.go
  @@ -5,16 +5,28 @@
   	"os"
   	"os/exec"
   	"strconv"
  +	"strings"
   )
   
  -var pool = []string{"reviewer-a"}
  +var pool = []string{"reviewer-b", "reviewer-c"}
  +
  +func isDocs(branch string) bool {
  +	return strings.HasPrefix(branch, "docs/")
  +}
  +
  +func pick(number int, branch string) string {
  +	if isDocs(strings.ToLower(branch)) {
  +		return "reviewer-c"
  +	}
  +	return pool[number%len(pool)]
  +}
   
   func main() {
   	number, err := strconv.Atoi(os.Getenv("NUMBER"))
   	if err != nil {
   		log.Fatal(err)
   	}
  -	reviewer := pool[number%len(pool)]
  +	reviewer := pick(number, os.Getenv("BRANCH"))
   	if err := exec.Command("gh", "pr", "edit", strconv.Itoa(number), "--add-reviewer", reviewer).Run(); err != nil {
   		log.Fatal(err)
   	}
