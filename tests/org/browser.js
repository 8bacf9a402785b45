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
      return { tag: focused.tagName, text: focused.innerText, outline: getComputedStyle(focused).outlineStyle };
    });
    if (!stop) return stops;
    if (stop.tag === "SUMMARY") await page.keyboard.press("Enter");
    stops.push(stop);
  }
}

async function inspect(browser, { file, width, scheme }) {
  const page = await browser.newPage({ viewport: { width, height: 900 }, colorScheme: scheme, offline: true });
  const [requests, problems] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(pathToFileURL(file).href);
  const stops = await byKeyboard(page);
  const seen = await page.evaluate(() => ({
    text: document.body.innerText,
    tags: [...new Set([...document.querySelectorAll("*")].map((element) => element.localName))],
    folded: document.querySelectorAll("details:not([open])").length,
    overflow: document.documentElement.scrollWidth - innerWidth,
    background: getComputedStyle(document.body).backgroundColor.match(/\d+/g).map(Number),
    deadLinks: [...document.querySelectorAll("a[href^='#']")].map((a) => a.hash).filter((id) => !document.querySelector(id)),
  }));
  const found = { ...seen, stops, requests: [...requests], problems: [...problems] };
  await page.evaluate(script("axe-core/axe.min.js"));
  const { violations } = await page.evaluate(() => axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21aa"] }));
  await page.close();
  return { ...found, violations: violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`) };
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
    for (const [name, job] of Object.entries(jobs)) results[name] = await (job.card ? parse : inspect)(browser, job);
  } finally {
    await browser.close();
  }
  console.log(JSON.stringify(results));
})();
