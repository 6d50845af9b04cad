// The actions, in an order in which each can follow the last. Each ends by waiting for what it should lead to.
import { load } from "../../../wasm/lib/index.js";
import { awsShop } from "../shop.mjs";
import { fragment, generatedReadme, oldCode, oneFile, RESOURCES, vpcRepository, zipOf } from "./inputs.mjs";

const EDITOR = ".cm-content";
const TOTALS = "#panel-Plan .totals";
const NOTICES = ".notices";

async function paste({ ui, act }, text, ...outcome) {
  await ui.copy(text);
  await ui.keys(EDITOR, "ControlOrMeta+a");
  await act("paste", () => ui.keys(EDITOR, "ControlOrMeta+v").then(() => ui.sees(...outcome)));
}

/** An action that is one press of a control. */
const pressing =
  ({ ui, act }) =>
  (name, control, ...outcome) =>
    act(name, () => ui.press(control).then(() => ui.sees(...outcome)));

async function editing(tour) {
  const { ui, act, scale } = tour;
  const press = pressing(tour);
  await paste(tour, oneFile(scale), TOTALS, `${RESOURCES * scale} to add`);
  await ui.keys(EDITOR, "ControlOrMeta+Home");
  await press("Format", "Format", NOTICES, "Formatted 1 file");
  await act("undo", () => ui.keys(EDITOR, "ControlOrMeta+z").then(() => ui.sees(EDITOR, "tags={Team")));
  await act("type", async () => {
    await ui.keys(EDITOR, "ControlOrMeta+Home", "End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "s");
    await ui.sees(EDITOR, "checkouts");
  });
  await ui.keys(EDITOR, "Escape", "Home", "ControlOrMeta+ArrowRight", "ControlOrMeta+ArrowRight", "ArrowRight");
  await act("show docs", () => ui.keys(EDITOR, "F1").then(() => ui.sees(".docs-card")));
  await act("find references", () => ui.keys(EDITOR, "Escape", "Shift+F12").then(() => ui.sees(".references li")));
  await ui.keys(".references button", "Escape");
  await act("rename", async () => {
    await ui.keys(EDITOR, "F2");
    await ui.fill('[aria-label="New name"]', "squad");
    await ui.sees("dialog", "edits in 1 file");
    await ui.page.keyboard.press("Enter");
    await ui.sees(EDITOR, "var.squad");
  });
  await act("search and replace", async () => {
    await ui.keys(EDITOR, "ControlOrMeta+f");
    await ui.fill(".cm-search [name=search]", "t3.micro", "Enter");
    await ui.fill(".cm-search [name=replace]", "t3.small", "End");
    await ui.press("replace all");
    await ui.sees(EDITOR, "t3.small");
    await ui.keys(EDITOR, "Escape", "ControlOrMeta+Home");
  });
  await press("Why?", "Why?", ".why", "");
  await press("Fold all", "Fold all", "article.brief");
  await act("filter", async () => {
    await ui.fill('[aria-label="Filter the plan"]', "aws_subnet");
    await ui.sees(".aids-bar", `(${(RESOURCES * scale) / 4} of`);
  });
  await press("plan as steps", "Steps", ".stages tbody");
  await press("plan as text", "Text", ".printed pre", "will be created");
  await press("plan as JSON", "JSON", ".printed pre", "format_version");
  await ui.press("Diff");
  await act("Compare", async () => {
    await ui.press("≠ …");
    await ui.press("Both answers in full");
    await ui.sees(".compare details[open]", "will be created");
  });
  await ui.press("Close", "dialog");
  await act("switch the dialect", async () => {
    await ui.choose('[aria-label="Dialect"]', "terraform");
    await ui.sees(".problems", "Call to unknown function");
  });
  await ui.choose('[aria-label="Dialect"]', "opentofu");
  await graph(tour);
  await press("step through", "Step through", ".stepper", `1 of ${RESOURCES * scale}`);
}

async function graph(tour) {
  const { ui, act } = tour;
  await act("Graph", () => ui.tab("Graph").then(() => ui.sees(".viewport .box")));
  await act("point at the graph", () => ui.keys(".viewport .box").then(() => ui.sees(".edges.dimmed")));
  await act("zoom the graph", async () => {
    for (const control of [...Array(4).fill("Zoom out"), "Fit to view", ...Array(5).fill("Zoom in")])
      await ui.press(control);
  });
  await act("export the graph", () => ui.download("Export as SVG"));
}

/** Gives the link. */
async function share({ ui, act }, after = "") {
  await act(`Share${after}`, async () => {
    await ui.press("Share");
    await ui.until("the embed", () => [...document.querySelectorAll(".share textarea")][3]?.value);
  });
  const copy = (form) => ui.press(`Copy ${form}`).then(() => ui.sees(".share-title", `${form} copied`));
  await act(`copy each form${after}`, async () => {
    for (const form of ["Markdown", "Element", "Iframe", "Link"]) await copy(form);
  });
  await act(`download the zip${after}`, () => ui.download("Download zip"));
  return ui.page.evaluate(() => navigator.clipboard.readText());
}

async function openLink({ ui, act }, link, ...outcome) {
  await ui.press("Close", ".share");
  await ui.page.evaluate(() => sessionStorage.clear());
  await ui.page.goto("about:blank");
  await act("open a link", () => ui.page.goto(link, { waitUntil: "commit" }).then(() => ui.sees(...outcome)));
}

async function applying(tour) {
  const { ui, act, scale } = tour;
  const [press, total] = [pressing(tour), RESOURCES * scale];
  const type = (line, answer) =>
    ui.fill('[aria-label="Expression"]', line, "Enter").then(() => ui.sees(".exchange:last-child", answer));
  await paste(tour, oneFile(scale), TOTALS, `${total} to add`);
  await press("Apply", "Apply", TOTALS, "No changes");
  await act("State", () =>
    ui.tab("State").then(() => ui.sees("#panel-State .totals", `${total.toLocaleString("en")} objects`)),
  );
  await press("open the state file", "terraform.tfstate", EDITOR, "lineage");
  await act("Cloud", () => ui.tab("Cloud").then(() => ui.sees("#panel-Cloud article")));
  await press("delete in the cloud", "Delete", ".stops", "cloud delete");
  await act("Console", () => ui.tab("Console").then(() => ui.sees(".exchange", "Apply complete")));
  await act("console: an expression", () => type("aws_vpc.n7.cidr_block", '"10.7.0.0/16"'));
  await act("console: show", () => type("show", 'resource "aws_instance"'));
  await act("console: plan", () => type("plan", "to add"));
  await ui.tab("Plan");
  await act("timeline", async () => {
    await ui.press("1 apply");
    await ui.press("Before");
    await ui.sees(TOTALS, `${total} to add`);
    await ui.press("now");
  });
  await act("open saved work", () => ui.page.reload({ waitUntil: "commit" }).then(() => ui.sees(TOTALS, "to add")));
  const link = await share(tour, " after an apply");
  await openLink(tour, link, TOTALS, "to add");
  await press("Destroy", "Destroy", NOTICES, "Destroy complete");
}

async function minimising(tour) {
  const { ui, act, scale } = tour;
  await paste(tour, oneFile(scale), TOTALS, `${RESOURCES * scale} to add`);
  await share(tour);
  await act("Minimise", async () => {
    await ui.press("Minimise…");
    await ui.press("Minimise", ".minimise");
    await ui.press("Open the result");
    await ui.sees(NOTICES, "new workspace");
  });
}

async function upgrading(tour) {
  await paste(tour, oldCode(tour.scale), ".problems", "This looks like Terraform 0.11");
  await pressing(tour)("preview", "Preview: Upgrade…", ".fix-preview ins");
  await pressing(tour)("upgrade", "Make changes", TOTALS, `${RESOURCES * tour.scale} to add`);
}

async function stubbing(tour) {
  await paste(tour, fragment(tour.scale), ".problems", "Reference to undeclared input variable");
  await pressing(tour)("fill in", "Fill in what is missing", TOTALS, `${RESOURCES * tour.scale} to add`);
}

async function modules(tour) {
  const { ui, act, scale, onDisk } = tour;
  const total = RESOURCES * scale;
  const [first, next] = [total, total + 10].map((objects) => onDisk(`${objects}.zip`, zipOf(awsShop(objects))));
  await act("open a zip", () => ui.pick("Open files", first).then(() => ui.sees(TOTALS, `${total} to add`)));
  await pressing(tour)("Test", "Test", ".exchange", "1 passed");
  await act("open the next version", async () => {
    await ui.press("More ways to open");
    await ui.press("Open as the next version");
    await ui.pick("Files or a zip", next);
    await ui.sees(NOTICES, "The old version is applied");
  });
}

async function realPlan({ ui, act, scale, onDisk }) {
  const { plan } = await (await load()).run({ files: awsShop(RESOURCES * scale), args: ["plan"] });
  const path = onDisk("plan.json", JSON.stringify(plan));
  await act("open", () => ui.pick("Open files", path).then(() => ui.sees(".real-plan", `${RESOURCES * scale} to add`)));
}

async function repository(tour) {
  const { ui, act, scale, onDisk, repositories } = tour;
  const files = vpcRepository(scale);
  const zip = onDisk("vpc.zip", zipOf(files));
  await act("open a zip", () => ui.pick("Open files", zip).then(() => ui.sees("#panel-Plan", "module.vpc0.")));
  await graph(tour);
  await ui.tab("Plan");
  await openLink(tour, await share(tour), "#panel-Plan", "module.vpc0.");
  repositories["acme/network"] = { HEAD: files };
  await act("open from GitHub", async () => {
    await ui.page.evaluate(() => (location.hash = "#open=https://github.com/acme/network"));
    await ui.press("Download from …");
    await ui.sees(NOTICES, "as a new workspace");
  });
}

async function readme({ ui, act, scale, onDisk }) {
  const path = onDisk("README.md", generatedReadme(scale));
  await act("open", () => ui.pick("Open files", path).then(() => ui.sees(".readme", `input_${250 * scale - 1}`)));
}

async function reading(tour) {
  const { ui, act } = tour;
  const visit = (route, ...outcome) =>
    act(route, () => ui.page.evaluate((hash) => (location.hash = hash), `#/${route}`).then(() => ui.sees(...outcome)));
  await visit("learn/count", ".task");
  await visit("examples", "[type=search]");
  await visit("functions", "main", "cidrsubnet");
  await visit("manual/commands", ".manual h2");
  await visit("errors", "[type=search]");
  await act("search", () => ui.fill("[type=search]", "replace").then(() => ui.sees(".others li")));
}

const needsModules = () =>
  process.env.PLANPAD_MODULES ? undefined : "Set PLANPAD_MODULES: see docs/internals/testing.md.";

export const TOURS = [
  { name: "editing", take: editing },
  { name: "applying", take: applying },
  { name: "sharing", take: minimising },
  { name: "0.11", take: upgrading },
  { name: "fragment", take: stubbing },
  { name: "modules", take: modules },
  { name: "real plan", take: realPlan },
  { name: "repository", take: repository, needs: needsModules },
  { name: "README", take: readme },
  { name: "reading", take: reading, scales: [1] },
];
