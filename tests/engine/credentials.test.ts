import assert from "node:assert/strict";
import { test } from "node:test";
import { findCredentials, parseScenario, scenarioOfFiles } from "../../wasm/js/scenario/index.js";
import { session } from "./engine.js";

const found = async (text: string, path = "f") =>
  (await findCredentials(session, scenarioOfFiles({ [path]: text }))).map(({ what }) => what);

test("text that resembles a credential is found", async () => {
  // Joined here, so that no scanner takes this file for a leak.
  const samples = [
    `access_key = "${"AKIA"}${"A".repeat(16)}"`,
    `-----BEGIN RSA ${"PRIVATE"} KEY-----`,
    `x = "${"ghp"}_${"a".repeat(36)}"`,
    'url = "postgres://admin:hunter22@db/app"',
    'master_password = "hunter22"',
    '{"client_secret":"hunter22"}',
    'variable "db_password" {\n  default = "hunter22"\n}',
    'variable "db_password" { default = "hunter22" }',
    "DB_PASSWORD=hunter22",
    "export API_TOKEN=hunter22",
    "  password: hunter22",
  ];
  for (const sample of samples) assert.equal((await found(sample)).length, 1, sample);
});

test("references and placeholders are not", async () => {
  const samples = [
    "password = var.password",
    'password = "${var.password}"',
    'password = ""',
    'token = "<your token>"',
    'http_tokens = "required"',
    'secret_name = "app"',
    'key = "terraform.tfstate"',
    'variable "password" {}\nvariable "region" {\n  default = "eu-west-1"\n}',
    'url = "postgres://admin:${var.password}@db/app"',
  ];
  for (const sample of samples) assert.deepEqual(await found(sample), [], sample);
});

test("earlier versions, inputs and commands count, and no finding repeats the secret", async () => {
  const text = `-- a.tf --\n\npassword = "hunter22"\n$ input db_password=hunter22\n$ apply -var=token=hunter22\n-- a.tf --\n`;
  assert.deepEqual(
    (await findCredentials(undefined, parseScenario(text))).map(({ where }) => where),
    ["a command", "the value of `db_password`", "`a.tf:2`, as it was at an earlier step"],
  );
});

test("a default is judged by its variable's name, however that is written", async () => {
  for (const [path, text] of [
    ["a.tf", 'variable token {\nvalidation {\n}\ndefault = "hunter22"\n}'],
    ["a.tf", 'variable "token" {\n  default = <<E\nhunter22\nE\n}'],
    ["a.tf.json", '{"variable": {"token": {"default": "hunter22"}}}'],
  ] as const) {
    assert.deepEqual(await found(text, path), ["a password or key"], text);
  }
});
