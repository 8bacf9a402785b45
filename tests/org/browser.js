// Opens pages and a card in Chromium, and prints what it finds as JSON. test_browser.py judges it.
const fs = require("node:fs");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const script = (name) => fs.readFileSync(require.resolve(name), "utf8");

async function byKeyboard(page) {
  const stops = [];
  for (;;) {
    await page.keyboard.press("Tab");
    const stop = await page.evaluate(() => {
      const { activeElement: focused } = document;
      if (focused === document.body || focused.dataset.seen) return null;
      focused.dataset.seen = "yes";
      return { isFolded: focused.matches("details:not([open]) > summary"), text: focused.innerText, outline: getComputedStyle(focused).outlineStyle };
    });
    if (!stop) return stops;
    if (stop.isFolded) await page.keyboard.press("Enter");
    stops.push(stop);
  }
}

async function inspect(browser, { file, hash, width, scheme }) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, colorScheme: scheme, offline: true });
  const [requests, problems] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(pathToFileURL(file).href + hash);
  const stops = await byKeyboard(page);
  const seen = await page.evaluate(() => ({
    text: document.body.innerText,
    tags: [...new Set([...document.querySelectorAll("*")].map((element) => element.localName))],
    folded: [...document.querySelectorAll("details:not([open])")].filter((fold) => fold.checkVisibility()).length,
    cutOff: [...document.querySelectorAll(".card :is(tbody th, td, dd, pre, li, p, .pill, summary)")]
      .filter((part) => part.getBoundingClientRect().right > part.parentElement.closest(".card").getBoundingClientRect().right + 1)
      .map((part) => part.innerText),
    firstRow: document.querySelector("tbody th, .items li")?.getBoundingClientRect().top + scrollY,
    overflow: document.documentElement.scrollWidth - innerWidth,
    background: getComputedStyle(document.body).backgroundColor.match(/\d+/g).map(Number),
    deadLinks: [...document.querySelectorAll("a[href^='#']")].map((a) => a.hash).filter((id) => !document.getElementById(id.slice(1))),
  }));
  const found = { ...seen, stops, requests: [...requests], problems: [...problems] };
  await page.evaluate(script("axe-core/axe.min.js"));
  const { violations } = await page.evaluate(() => axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
  await page.close();
  return { ...found, violations: violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`) };
}

// Reaches each link in turn by Tab alone, follows it by Enter, and gives what can then be read.
async function follow(browser, { file, links }) {
  const page = await browser.newPage({ viewport: { width: 320, height: 900 }, offline: true });
  await page.goto(pathToFileURL(file).href);
  const texts = [];
  for (const link of links) {
    const isFocused = () => page.evaluate((text) => document.activeElement.innerText === text, link);
    for (let presses = 0; presses < 80 && !(await isFocused()); presses++) await page.keyboard.press("Tab");
    const before = page.url();
    await Promise.all([page.waitForURL((url) => url.href !== before, { timeout: 10000 }), page.keyboard.press("Enter")]);
    texts.push(await page.innerText("main"));
  }
  await page.close();
  return texts;
}

// Reads the first screen, follows a repository's change to its step, and copies the command with one click.
async function ask(browser, { file, width, change }) {
  const page = await browser.newPage({ viewport: { width, height: 568 }, offline: true });
  await page.goto(pathToFileURL(file).href);
  const onScreen = (selector) =>
    page.$$eval(selector, (parts) =>
      parts
        .filter((part) => part.checkVisibility())
        .filter((part) => (({ top, bottom, right }) => top >= 0 && bottom <= innerHeight && right <= innerWidth)(part.getBoundingClientRect()))
        .map((part) => part.innerText)
        .join(" "),
    );
  const first = await onScreen(".verdict, .overdue p");
  await page.getByRole("link", { name: change }).click();
  const offer = await onScreen(":target :is(h3, dt, dd)");
  await page.click(":target summary");
  await page.click(":target .command");
  const copied = await page.evaluate(() => getSelection().toString());
  const found = { first, offer, copied, earlier: await page.innerText("#earlier-changes") };
  await page.close();
  return found;
}

async function parse(browser, { card }) {
  const page = await browser.newPage({ offline: true });
  await page.addScriptTag({ content: script("adaptivecards/dist/adaptivecards.min.js") });
  return page.evaluate((json) => {
    const [card, context] = [new AdaptiveCards.AdaptiveCard(), new AdaptiveCards.SerializationContext()];
    context.targetVersion = AdaptiveCards.Version.parse(json.version, context);
    card.parse(json, context);
    const parsing = Array.from({ length: context.eventCount }, (_, n) => context.getEventAt(n));
    const faults = [...parsing, ...card.validateProperties().validationEvents].map((event) => event.message);
    document.body.append(card.render());
    return { faults, text: document.body.innerText, images: document.images.length };
  }, card);
}

(async () => {
  const { executable, jobs } = JSON.parse(fs.readFileSync(0, "utf8"));
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  const browser = await chromium.launch({ executablePath: executable, args });
  const results = {};
  try {
    for (const [name, job] of Object.entries(jobs)) results[name] = await (job.card ? parse : job.links ? follow : job.change ? ask : inspect)(browser, job);
  } finally {
    await browser.close();
  }
  console.log(JSON.stringify(results));
})();
