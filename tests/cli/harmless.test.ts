// Every command runs in a folder of real files, which stay byte for byte the same.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { realState, Scratch, stored } from "./program.js";

/** Their purpose is to edit the configuration. */
const MEANT_TO_WRITE = ["fmt", "0.12upgrade", "render"];
/** In an order in which each has something to do. Any other command that `help` lists runs with no arguments. */
const USES = [
  "plan",
  "plan -destroy -json",
  "fmt -check -diff -recursive",
  "destroy",
  "reset",
  "providers schema -json",
  "metadata functions -json",
  "apply -state-out=terraform.tfstate -backup=-",
  "reset",
  "apply",
  "refresh",
  "test",
  "console 1",
  "why aws_vpc.v",
  "inspect main.tf:3:15",
  "state show aws_vpc.v",
  "taint aws_vpc.v",
  "untaint aws_vpc.v",
  "state mv aws_vpc.v aws_vpc.w",
  "state rm aws_vpc.w",
  "import aws_vpc.v vpc-1",
  "workspace select prod",
  "apply -json",
  "workspace new other",
  "workspace delete -force prod",
  "apply -state=other.json",
  "apply -state=../beside/terraform.tfstate",
  "destroy",
  "check README.md",
  "diff . .",
];

const MAIN = `resource "tls_private_key" "k" { algorithm = "ED25519" }
resource "local_sensitive_file" "key" {
  filename = "deploy.pem"
  content  = tls_private_key.k.private_key_pem
}
resource "local_file" "new" {
  filename = "made/new.txt"
  content  = "new"
}
data "archive_file" "zip" {
  type        = "zip"
  source_dir  = "src"
  output_path = "lambda.zip"
}
resource "aws_vpc" "v" { cidr_block = "10.0.0.0/16" }
`;
const KEY = "the real key";
const STATE = realState("real", [
  stored("aws_vpc", "v", { id: "vpc-1", cidr_block: "10.0.0.0/16" }),
  stored("local_sensitive_file", "key", {
    id: createHash("sha1").update(KEY).digest("hex"),
    filename: "deploy.pem",
    content: KEY,
  }),
]);
const FILES = {
  "main.tf": MAIN,
  "a.tftest.hcl": 'run "r" {}\n',
  "README.md": '```hcl planpad\nresource "local_file" "f" {\n  filename = "deploy.pem"\n  content = ""\n}\n```\n',
  "deploy.pem": KEY,
  "lambda.zip": "the real zip",
  "src/index.js": "code",
  "other.json": STATE,
  ".gitignore": "*.zip\n",
  ".git/HEAD": "ref: refs/heads/main\n",
  ".terraform.lock.hcl": "# pinned\n",
  "../beside/terraform.tfstate": STATE,
};
const PROJECTS: Record<string, { files: Record<string, string>; env?: Record<string, string> }> = {
  "the usual places": {
    files: {
      "terraform.tfstate": STATE,
      "terraform.tfstate.backup": STATE,
      "terraform.tfstate.d/prod/terraform.tfstate": STATE,
      "terraform.tfstate.d/prod/terraform.tfstate.backup": STATE,
      ".terraform/environment": "default",
    },
  },
  "a local backend and TF_DATA_DIR": {
    files: {
      "backend.tf": 'terraform {\n  backend "local" {\n    path = "../s/main"\n    workspace_dir = "envs"\n  }\n}\n',
      "../s/main": STATE,
      "envs/prod/terraform.tfstate": STATE,
      "../data/environment": "default",
    },
    env: { TF_DATA_DIR: "../data" },
  },
};

for (const [name, { files, env }] of Object.entries(PROJECTS)) {
  test(`no command changes a real project with ${name}`, (t) => {
    const folder = new Scratch(t, { ...FILES, ...files });
    const before = folder.snapshot();
    const listing = folder.ok("help").split("\n\n")[1] ?? "";
    const commands = listing.split("\n").map((line) => line.slice(0, 20).trim());
    assert.ok(["apply", "workspace select", "share"].every((command) => commands.includes(command)));
    const isUsed = (command: string) => USES.some((use) => `${use} `.startsWith(`${command} `));
    const others = commands.filter(
      (command) => (command === "providers" || !isUsed(command)) && !MEANT_TO_WRITE.includes(command),
    );

    for (const args of [...others, ...USES]) {
      const { status, stderr } = folder.run(args, { env });
      assert.equal(status, args.startsWith("fmt -check") && "backend.tf" in files ? 3 : 0, `${args}\n${stderr}`);
      assert.deepEqual(folder.snapshot(), before, args);
    }
    assert.equal(folder.read(".planpad/.gitignore"), "*\n");
  });
}
