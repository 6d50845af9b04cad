// What the Cloud tab says of objects that live elsewhere or were deleted, and the fix that adds a missing one.
import assert from "node:assert/strict";
import { eventually, type Playground, pageTest, shows } from "./playground.js";

const subnet = (name: string, vpc: string) => `resource "aws_subnet" "${name}" {
  vpc_id     = "${vpc}"
  cidr_block = "10.9.1.0/24"
}
`;
const PASTED = `${subnet("pasted", "vpc-0a1b2c3d")}data "aws_vpc" "shared" { id = "vpc-0a1b2c3d" }
output "range" { value = data.aws_vpc.shared.cidr_block }
`;
const VPC = 'resource "aws_vpc" "own" { cidr_block = "10.7.0.0/16" }\n';
const SECRET = 'resource "aws_secretsmanager_secret" "token" { name = "token" }\n';

const isNotForeseen = (ui: Playground) =>
  eventually(async () => assert.doesNotMatch(await ui.problems.innerText(), /The apply will fail/));

pageTest("a pasted id is taken to exist, and can be described", async (ui) => {
  await ui.write(PASTED);
  await shows(ui.plan, "aws_subnet.pasted will be created");
  await ui.apply("1 apply");
  await shows(await ui.tab("Cloud"), "Taken to exist");
  await ui.button("Edit", await ui.row("Cloud", "aws_vpc vpc-0a1b2c3d")).click();
  await ui.answer({ Attributes: '{ "id": "vpc-0a1b2c3d", "cidr_block": "10.9.0.0/20" }' }, "Save");
  await shows(await ui.tab("Plan"), '"10.9.0.0/20"');
});

pageTest("a fix adds a missing object, before or after the apply fails, and Forget takes it out", async (ui) => {
  await ui.write(VPC);
  await shows(ui.plan, "aws_vpc.own will be created");
  await ui.apply("1 apply");
  await ui.write(VPC + subnet("stray", "vpc-0f0f0f0f"));
  await shows(ui.problems, "The apply will fail", "InvalidVpcID.NotFound");
  await ui.button(/^Preview: Add this/, ui.problems).click();
  await ui.button("Make changes").click();
  await isNotForeseen(ui);

  await ui.button("Forget", await ui.row("Cloud", "aws_vpc vpc-0f0f0f0f")).click();
  await shows(ui.problems, "The apply will fail");
  await ui.tab("Plan");
  await ui.button("Apply").click();
  await ui.button(/^Fix: Add this/).click();
  await isNotForeseen(ui);
  await ui.button("Apply").click();
  await shows(await ui.row("State", "aws_subnet.stray"), "aws_subnet.stray");
});

pageTest("a deleted secret keeps its name until it is forgotten", async (ui) => {
  await ui.write(SECRET);
  await shows(ui.plan, "aws_secretsmanager_secret.token will be created");
  await ui.apply("1 apply");
  await ui.write("# nothing\n");
  await shows(ui.plan, "1 to destroy");
  await ui.apply("2 edit, apply");
  await ui.write(SECRET);
  await shows(ui.problems, "The apply will fail", "scheduled for deletion");
  await ui.button("Forget", await ui.row("Cloud", "aws_secretsmanager_secret us-east-1/token")).click();
  await isNotForeseen(ui);
});
