// Types whose schemas have tens of thousands of attributes cost what is written, and not what could be.
import assert from "node:assert/strict";
import { test } from "node:test";
import { actions, after, analyze, run } from "./engine.js";

const AWS = 'provider "aws" { region = "us-east-1" }\n';
const VISIBILITY = `visibility_config {
  cloudwatch_metrics_enabled = false
  metric_name                = "m"
  sampled_requests_enabled   = false
}`;

const rules = (count) => `dynamic "rule" {
  for_each = range(${count})
  content {
    name     = "rule-\${rule.value}"
    priority = rule.value
    action {
      block {}
    }
    statement {
      and_statement {
        statement {
          geo_match_statement { country_codes = ["US"] }
        }
        statement {
          not_statement {
            statement {
              ip_set_reference_statement { arn = "arn:aws:wafv2:us-east-1:123456789012:regional/ipset/a/1" }
            }
          }
        }
      }
    }
    ${VISIBILITY}
  }
}`;

const acls = (count, ruleCount) => `${AWS}resource "aws_wafv2_web_acl" "a" {
  count = ${count}
  name  = "acl-\${count.index}"
  scope = "REGIONAL"
  default_action {
    allow {}
  }
  ${rules(ruleCount)}
  ${VISIBILITY}
}
output "first" { value = aws_wafv2_web_acl.a[0] }
output "names" { value = [for rule in aws_wafv2_web_acl.a[0].rule : rule.name] }`;

const RULE_GROUP = `${AWS}resource "aws_wafv2_rule_group" "a" {
  name     = "a"
  scope    = "REGIONAL"
  capacity = 100
  ${rules(30)}
  ${VISIBILITY}
}`;

const DASHBOARD = `${AWS}resource "aws_quicksight_dashboard" "a" {
  dashboard_id        = "a"
  name                = "a"
  version_description = "a"
  definition {
    data_set_identifiers_declarations { identifier = "a" }
    sheets {
      sheet_id = "a"
      dynamic "visuals" {
        for_each = range(30)
        content {
          kpi_visual { visual_id = "visual-\${visuals.value}" }
        }
      }
    }
  }
}`;

for (const [name, text] of Object.entries({
  "a web ACL of 30 rules": acls(1, 30),
  "a web ACL of 150 rules": acls(1, 150),
  "five web ACLs of 30 rules": acls(5, 30),
  "a rule group of 30 rules": RULE_GROUP,
  "a dashboard of 30 visuals": DASHBOARD,
})) {
  test(`${name} can be applied and destroyed`, async () => {
    const files = await after(text, "apply");
    // The output shows a whole object, whose null collections become empty in the first refresh.
    const { resource_changes } = (await run(files, "plan")).plan;
    assert.deepEqual([...new Set(resource_changes.map(({ change }) => change.actions[0]))], ["no-op"]);
    await after(files, "destroy");
  });
}

test("one more rule is an update", async () => {
  const files = await after(acls(1, 30), "apply");
  assert.ok(actions(await analyze({ ...files, "main.tf": acls(1, 31) })).includes("update aws_wafv2_web_acl.a[0]"));
});

test("an output that repeats such a type a thousand times is refused", async () => {
  const text = `${acls(1, 1)}\noutput "o" { value = [for i in range(1000) : aws_wafv2_web_acl.a[0]] }`;
  assert.equal((await run(text, "apply")).diagnostics[0].summary, "Planpad limit reached");
});
