import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { eventually, pageTest, shows } from "./playground.js";
import { zipOf } from "./zip.js";

const PROJECT = {
  "main.tf": 'module "m" {\n  source = "./m"\n}\noutput "o" { value = [module.m.word, filebase64("logo.bin")] }\n',
  "m/main.tf": 'output "word" { value = "inner" }\n',
  "logo.bin": new Uint8Array([0xff, 0, 0xfe]),
  ".git/config": "",
  ".terraform/providers/binary": "",
  ".terraform/modules/modules.json": '{"Modules":[]}',
};

pageTest("files and folders can be created, renamed, deleted and brought back", async (ui) => {
  await ui.write('module "m" {\n  source = "./b"\n}\noutput "o" { value = module.m.word }\n');
  await ui.create("a/main.tf", 'output "word" { value = "inner" }');
  await ui.button("All files").click();
  const tree = ui.page.getByRole("navigation", { name: "File tree" });
  await ui.button("a", tree).hover();
  await ui.button("Rename a").click();
  await ui.name("main.tf/b");
  await shows(ui.page.getByRole("dialog"), "main.tf is a file");
  await ui.name("b");
  await shows(ui.plan, '"inner"');

  await ui.button("b", tree).hover();
  await ui.button("Delete b").click();
  await shows(ui.problems, "error");
  await ui.button("Undo").click();
  await shows(ui.problems, "No problems");
  await ui.holds('output "word" { value = "inner" }');
  // Its history came back with it.
  await ui.press("ControlOrMeta+z");
  await ui.holds("");
});

pageTest("each file has its own undo history", async (ui) => {
  await ui.write("# main");
  await ui.create("other.tf", "# other");
  await ui.button("main.tf").click();
  await ui.press("ControlOrMeta+z");
  await shows(ui.plan, "random_pet.cluster");
  await ui.button("other.tf").click();
  await ui.holds("# other");
});

pageTest("CRLF survives editing, and ranges and new lines respect it", async (ui) => {
  await ui.open({ "main.tf": 'output "o" {\r\n  value = jsonencode(<<E\r\na\r\nE\r\n  )\r\n}\r\n' });
  await ui.page.getByText("CRLF").waitFor();
  await ui.press("ControlOrMeta+Home", "ArrowDown", "ArrowDown", "End", "Enter", "b", "ControlOrMeta+End");
  await ui.page.keyboard.insertText('output "n" { value = var.absent }');
  await ui.button(/Reference to undeclared/, ui.problems).click();
  await ui.selects("var.absent");
  await ui.page.keyboard.type("1");
  await shows(ui.problems, "No problems");
  await ui.button("JSON").click();
  await shows(ui.plan, JSON.stringify(JSON.stringify("a\r\nb\r\n")));
});

pageTest("a zip opens without its clutter and with its bytes", async (ui) => {
  const wrapped = Object.entries(PROJECT).map(([path, content]) => [`project-main/${path}`, content]);
  await ui.open({ "project.zip": await zipOf(Object.fromEntries(wrapped)) });
  await shows(ui.plan, '"inner"', '"/wD+"');
  await shows(ui.notices, "Opened 4 files");
  await ui.button("logo.bin", ui.page.getByRole("navigation", { name: "File tree" })).click();
  await ui.page.getByText("Not a text file").waitFor();
});

for (const how of ["picked", "dropped"]) {
  pageTest(`a folder can be ${how}`, async (ui) => {
    const folder = fs.mkdtempSync(join(tmpdir(), "planpad-"));
    try {
      for (const [path, content] of Object.entries(PROJECT)) {
        fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
        fs.writeFileSync(join(folder, path), content);
      }
      if (how === "picked") {
        const [chooser] = await Promise.all([ui.page.waitForEvent("filechooser"), ui.button("Open folder").click()]);
        await chooser.setFiles(folder);
      } else {
        const devtools = await ui.page.context().newCDPSession(ui.page);
        const data = { items: [], files: [folder], dragOperationsMask: 1 };
        for (const type of ["dragEnter", "dragOver", "drop"] as const) {
          await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
        }
      }
      await shows(ui.plan, '"inner"', '"/wD+"');
      await shows(ui.notices, "Opened 4 files");
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  });
}

pageTest("a file in another encoding keeps its bytes until it is converted", async (ui) => {
  const template = Buffer.from("caf\xe9 \x80", "latin1");
  await ui.open({ "main.tf": 'output "o" { value = filebase64("a.tpl") }\n', "a.tpl": template });
  await shows(ui.plan, template.toString("base64"));
  await ui.button("a.tpl").click();
  await ui.page.getByRole("combobox", { name: "Encoding" }).selectOption("Windows-1252");
  await ui.button("Convert to UTF-8").click();
  await ui.holds("café €");
  await ui.button("Undo").click();
  await shows(ui.plan, template.toString("base64"));
});

pageTest("the error for a file in another encoding has a fix that converts it", async (ui) => {
  await ui.open({
    "main.tf": Buffer.from('variable "v" {}\noutput "o" { value = "${var.v} \x80 caf\xe9" }\n', "latin1"),
    "terraform.tfvars": Buffer.from('\uFEFFv = "wide ✓"\r\n', "utf16le"),
    "more.tf.json": '\uFEFF{"output": {"j": {"value": "from JSON"}}}',
    "terraform.tfstate": Buffer.from('\uFEFF{"version": 4, "serial": 1, "lineage": "x"}', "utf16le").swap16(),
  });
  await shows(ui.problems, "byte order mark");
  for (let fixed = 0; fixed < 4; fixed++) {
    const before = await ui.problems.innerText();
    await ui
      .button(/^Fix: (Convert|Remove the byte order mark)/, ui.problems)
      .first()
      .click();
    await eventually(async () => assert.notEqual(await ui.problems.innerText(), before));
  }
  await shows(ui.plan, '"wide ✓ € café"', '"from JSON"');
  await shows(ui.problems, "No problems");
});

pageTest("invisible characters show, and a fix corrects the text as one undoable edit", async (ui) => {
  await ui.write("# a\u00a0b\u200bc\n");
  assert.equal(await ui.editor.locator(".cm-specialChar").count(), 2);

  const curly = '# 😀\noutput "o" {\n  value = “hello”\n}\n';
  await ui.write(curly);
  await ui.button(/^Fix/, ui.problems).first().click();
  await ui.holds(curly.replace(/[“”]/g, '"'));
  await shows(ui.plan, '"hello"');
  await ui.press("ControlOrMeta+z");
  await ui.holds(curly);
});

pageTest("Format rewrites files in every folder, and undo takes it back", async (ui) => {
  const [untidy, tidy] = ["locals {\na=1\n      long=2\n}\n", "locals {\n  a    = 1\n  long = 2\n}\n"];
  await ui.write(untidy);
  await ui.create("deep/er.tf", untidy);
  await ui.button("Format").click();
  await ui.holds(tidy);
  await ui.button("main.tf").click();
  await ui.holds(tidy);
  await ui.press("ControlOrMeta+z");
  await ui.holds(untidy);

  await ui.write("locals {\na=\n");
  await ui.button("Format").click();
  await shows(ui.notices, "Could not format main.tf");
  await ui.holds("locals {\na=\n");
});
