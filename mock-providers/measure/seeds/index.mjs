// What probes cannot find out by themselves about some types: mostly arguments that must be known for a plan to work.
import { attributeAt, nestedAt } from "../schema.mjs";
import { AWS } from "./aws.mjs";
import { AZURERM } from "./azurerm.mjs";
import { GOOGLE } from "./google.mjs";
import { HELM } from "./helm.mjs";
import { KUBERNETES } from "./kubernetes.mjs";
import { VAULT } from "./vault.mjs";

/**
 * @typedef {object} Seed Keys and entries are paths.
 * @property {Record<string, unknown>} [set] Arguments that every probe has. Their defaults go unmeasured.
 * @property {string[]} [blocks] Blocks that every probe has.
 * @property {[string, string][]} [together] A probe that has the first of a pair gets the second too.
 * @property {Record<string, unknown>} [fill] Values for arguments, in place of an unknown, where a probe has them.
 * @property {Record<string, unknown>} [state] Values for the state, in place of invented ones.
 * @property {string[]} [omit] Members that no probe has, since they crash the provider or make it call its API.
 * @property {string[]} [derived] Attributes whose planned values follow from the seed's, and so are not defaults.
 */

/** @type {Record<string, Seed>} */
export const SEEDS = { ...AWS, ...AZURERM, ...GOOGLE, ...HELM, ...KUBERNETES, ...VAULT };

/**
 * A seed is written for the newest release. This is the part of it that an older schema has members for.
 * @param {Seed} seed
 * @param {import("../schema.mjs").Block} root
 * @returns {Seed}
 */
export function fitted(seed, root) {
  const exists = (/** @type {string} */ path) => Boolean(attributeAt(root, path) ?? nestedAt(root, path));
  const set = Object.fromEntries(Object.entries(seed.set ?? {}).filter(([path]) => exists(path)));
  const together = seed.together?.filter((pair) => pair.every(exists));
  return { ...seed, set, blocks: seed.blocks?.filter(exists), together };
}

const SERVICES = `acm alb ami api apigatewayv2 autoscaling cloudfront cloudwatch db default dynamodb ebs ecr ecs efs eip eks
  elasticache iam instance internet key kms lambda launch lb nat network rds route route53 s3 secretsmanager security
  sfn sns sqs ssm subnet vpc bigquery cloud compute container dns project pubsub service sql storage kubernetes linux
  public resource role virtual`;

/** Types that are measured first. */
export const POPULAR = new RegExp(`^[a-z]+_(${SERVICES.split(/\s+/).join("|")})(_|$)`);
