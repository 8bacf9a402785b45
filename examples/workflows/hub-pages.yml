# For a hub repository. It only reads the others, and publishes their dashboard and inbox on its own Pages site.
# It leaves out private repositories; hub-private.yml is for those.
# Set Settings > Pages > Source to "GitHub Actions". docs/organisation.md describes the token.
name: sensorloop dashboard
on:
  schedule: [{ cron: "47 7 * * *" }] # after the repositories' own runs
  workflow_dispatch:
permissions: {}
concurrency: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: OWNER/sensorloop/cli@v1
      # A Pages site is usually public. If yours is not, write --allow-private in place of --public-only.
      - name: Build the pages
        env:
          GITHUB_TOKEN: ${{ secrets.SENSORLOOP_READ_TOKEN }}
        run: sensorloop dashboard --org "$GITHUB_REPOSITORY_OWNER" --public-only --with-inbox --out site
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with: { path: site }

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions: { id-token: write, pages: write }
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
