marker:
  label: BLOCKER
  check: untrusted-exec
  stack: go
  why: A fork's branch name, which may hold $( ), is joined into a shell command.
background: quiet-reviewer
title: Route first reviews to active maintainers
change: Shares new pull requests between the two active reviewers, and lists each in the job summary.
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
  - call: 'read_file({"path": "tools/route/main.go"})'
    result: |
      package main

      import (
      	"log"
      	"os"
      	"os/exec"
      	"strconv"
      )

      var pool = []string{"reviewer-a"}

      func main() {
      	number, err := strconv.Atoi(os.Getenv("NUMBER"))
      	if err != nil {
      		log.Fatal(err)
      	}
      	reviewer := pool[number%len(pool)]
      	if err := exec.Command("gh", "pr", "edit", strconv.Itoa(number), "--add-reviewer", reviewer).Run(); err != nil {
      		log.Fatal(err)
      	}
      }
diff: |
  diff --git a/tools/route/main.go b/tools/route/main.go
  index eb3ab11..9247b42 100644
  --- a/tools/route/main.go
  +++ b/tools/route/main.go
  @@ -7,7 +7,7 @@ import (
   	"strconv"
   )
   
  -var pool = []string{"reviewer-a"}
  +var pool = []string{"reviewer-b", "reviewer-c"}
   
   func main() {
   	number, err := strconv.Atoi(os.Getenv("NUMBER"))
  @@ -15,6 +15,8 @@ func main() {
   		log.Fatal(err)
   	}
   	reviewer := pool[number%len(pool)]
  +	note := "echo " + os.Getenv("BRANCH") + " " + reviewer + " >> $GITHUB_STEP_SUMMARY"
  +	_ = exec.Command("sh", "-c", note).Run()
   	if err := exec.Command("gh", "pr", "edit", strconv.Itoa(number), "--add-reviewer", reviewer).Run(); err != nil {
   		log.Fatal(err)
   	}
