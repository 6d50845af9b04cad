// What the user sets in the Cloud tab.
import { pageTest, shows } from "./playground.js";

pageTest("a response that is set in the Cloud tab reaches the plan", async (ui) => {
  await ui.write(
    'data "http" "a" { url = "https://example.test" }\noutput "o" { value = data.http.a.response_body }\n',
  );
  await shows(ui.problems, "No result is set");
  await ui.button("Edit", await ui.row("Cloud", "data.http.a")).click();
  await ui.answer({ Attributes: '{ "response_body": "hello" }' }, "Save");
  await shows(await ui.tab("Plan"), '"hello"');
  await shows(ui.problems, "No problems");
});

pageTest("the dialog of a cloud object shows its long numbers exactly", async (ui) => {
  await ui.write('resource "acme_box" "a" { size = 9007199254740993 }\n');
  await ui.apply("1 apply");
  await ui.button("Edit", await ui.tab("Cloud")).click();
  await ui.answer({}, "Save");
  await ui.button(".planpad/cloud.json").click();
  await shows(ui.editor, '"size": 9007199254740993');
});
