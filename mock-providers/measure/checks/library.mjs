// Formats that many checks ask for, and values of many shapes, among which a check is likely to accept one.
//
// A format is tried only where the refusal or the argument's name hints at it, and kept only if the probes agree.
// Each is a little laxer than the real ones, since to refuse a good value is worse than to miss a bad one.

/** @typedef {{ hint: RegExp, test: import("./tests.mjs").Test, samples: string[], isFirm?: boolean }} Format */

const UUID = "12345678-1234-4abc-9def-123456789012";
export const GROUP = `/subscriptions/${UUID}/resourceGroups/example`;
const OCTET = "\\d{1,3}";
const TIME = "([01]\\d|2[0-3]):[0-5]\\d";
const DAY_TIME = `(mon|tue|wed|thu|fri|sat|sun):${TIME}`;
const K8S_NAME = "[A-Za-z0-9]([-\\w.]*[A-Za-z0-9])?";

/** @type {(hint: RegExp, samples: string[], ...tests: import("./tests.mjs").Test[]) => Format[]} */
const family = (hint, samples, ...tests) => tests.map((test) => ({ hint, test, samples }));

/** @type {typeof family} These are kept even where the check is not wholly understood. */
const firm = (...parts) => family(...parts).map((format) => ({ ...format, isFirm: true }));

/** @type {(pattern: string, wanted: string) => import("./tests.mjs").Test} */
const match = (pattern, wanted) => ["match", pattern, wanted];

/** @type {(pattern: string, wanted: string) => import("./tests.mjs").Test} */
const noMatch = (pattern, wanted) => ["no-match", pattern, wanted];

const ARN = "be an ARN, which has the form `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`";
const ARNS = [
  "iam::123456789012:role/example",
  "iam::aws:policy/Example",
  "s3:::example",
  `kms:us-east-1:123456789012:key/${UUID}`,
];
const MORE_ARNS = [
  "kms:us-east-1:123456789012:alias/example",
  "lambda:us-east-1:123456789012:function:example",
  "sns:us-east-1:123456789012:example",
  "iam::123456789012:root",
];
const BAD_ARNS = [
  "arn:aws:iam",
  "arn:qz:s3:::qz",
  "arn:aws:sns:qz:123456789012:qz",
  "arn:aws:iam::1234:role/qz",
  "arn:aws:s3:::",
];

/** @type {Format[]} */
export const FORMATS = [
  ...family(/./, [" ", "qz xv"], match("\\S", "not be blank")),
  ...family(/empty string: got/, [], ["bytes", null, 0]),
  ...family(
    /control char/,
    [],
    noMatch("^[^#]*[\\x00-\\x1f\\x7f]", "have no control characters, such as a line break"),
  ),
  ...family(
    /\bARN\b|\barn:|_arns?\b/i,
    [
      ...[...ARNS, ...MORE_ARNS].map((rest) => `arn:aws:${rest}`),
      "arn:aws-us-gov:s3:::example",
      "arn:aws:qz:us-gov-west-1:aws-managed:qz",
      ...BAD_ARNS,
    ],
    match("^arn:", ARN),
    match("^arn:([^:]*:){4}", ARN),
    match("^arn:aws(-[a-z]+)*:", "be an ARN whose partition is `aws`, or starts with `aws-`"),
    match("^([^:]*:){3}([a-z]{2,4}(-[a-z]+)+-\\d{1,2})?:", "be an ARN whose region is empty, or like `us-east-1`"),
    match(
      "^([^:]*:){4}(aws[a-z-]*|third-party|partner-managed|\\d{12}|cw.{10})?:",
      "be an ARN whose account is empty, or has 12 digits",
    ),
    match("(?s)^([^:]*:){5}.", "be an ARN that ends with a resource"),
  ),
  ...family(
    /KMS|key_id|key_arn/i,
    [UUID, "alias/example", "alias/aws/s3", "mrk-1234abcd12ab34cd56ef1234567890ab"],
    match("^(arn:.*|alias/.+|mrk-[0-9a-f]{32}|[0-9a-fA-F-]{36})$", "be the id, the alias or the ARN of a KMS key"),
  ),
  ...family(
    /account.?id|principal/i,
    ["123456789012", "12345678901", "1234567890123"],
    match("^\\d{12}$", "be an account id, which has 12 digits"),
  ),
  ...family(
    /\bregion\b/i,
    ["us-east-1", "us-gov-west-1", "eusc-de-east-1", "aws-global", "qz-xvkw-9", "us-east-1a"],
    match("^[a-z]{2,4}(-[a-z]+)+-\\d{1,2}$", "be a region, such as `us-east-1`"),
  ),
  ...family(
    /[UG]UID/i,
    [UUID, UUID.toUpperCase(), UUID.replaceAll("-", ""), `{${UUID}}`, "00000000-0000-0000-0000-000000000000"],
    match("^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$", `be a UUID, such as \`${UUID}\``),
  ),
  ...family(
    /CIDR|\bIP(v[46])?\b|network Value|address/i,
    [
      "10.0.0.0/16",
      "10.0.0.4",
      "2001:db8::/56",
      "2001:db8::1",
      "10.0.0.4/16",
      "2001:db8::1/56",
      "0.0.0.0/0",
      "::/0",
      "10.0.0.4/32",
      "10.0.0.0/8",
      "10.0.0.0/24",
      "10.0.0.0/28",
      "10.0.0.0/29",
      "10.0.0.0/33",
      "10.0.0.256",
      "10.0.0.256/24",
      "010.0.0.1",
      "010.0.0.0/16",
      "::ffff:10.0.0.4",
      "10.0.0.1-10.0.0.9",
      "169.254.10.0/30",
      "192.168.0.0/24",
      "fd00::/126",
      "203.0.113.0/24",
    ],
    ["address", 32],
    ["address", 128],
    ["address"],
    ["network", 32],
    ["network", 128],
    ["network"],
    ["first-address"],
    ["any", ["address", 32], match("^::[fF]{4}:", "")],
    ["any", ["network"], match(`^(${OCTET}\\.){3}${OCTET}/\\d+$`, "")],
    match(
      `^(${OCTET}\\.){3}${OCTET} ?- ?(${OCTET}\\.){3}${OCTET}$|^[[:xdigit:]:]*:[[:xdigit:]:]*-[[:xdigit:]:]+$`,
      "be a range of addresses, such as `10.0.0.1-10.0.0.9`",
    ),
    match(`^(${OCTET}\\.){3}${OCTET}(/([12]?\\d|3[0-2]))?$`, "be an IPv4 address or network, such as `10.0.0.0/16`"),
    match(
      "^0*((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.0*){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)/0*([12]?\\d|3[0-2])$|^[[:xdigit:]:.]*:[[:xdigit:]:.]*/\\d+$",
      "be a network, such as `10.0.0.0/16`",
    ),
  ),
  ...firm(
    /JSON|unmarshal|looking for beginning/i,
    [
      "{}",
      '{"qz":"xv"}',
      '{"Version":"2012-10-17","Statement":[]}',
      "[]",
      '[{"name":"qz"}]',
      '"qz"',
      "1",
      "null",
      "{",
      '{"qz":1,}',
      ' {"qz":1}',
      "{'qz':1}",
      "qz: xv",
      '{"qz":1}\n',
    ],
    ["json"],
    match("^\\s*(\\{|null)", "be a JSON object"),
    match("^\\s*(\\[|null)", "be a JSON array"),
    match("^\\{", "be a JSON object, with nothing before its `{`"),
  ),
  ...family(
    /base.?64/i,
    ["cXp4dg==", "cXp4dms=", "cXp4dmt3", "cXp4dg", "cXp4\ndmt3\n", "cX-_", "cX+/"],
    match("^([\\r\\n]*[A-Za-z0-9+/])*([\\r\\n]*=){0,2}[\\r\\n]*$", "be in Base64, as `base64encode` writes it"),
    match("^[\\r\\n]*(([^\\r\\n][\\r\\n]*){4})*$", "be in Base64, whose length is a multiple of four"),
  ),
  ...family(
    /RFC.?3339|parsing time|ISO.?8601 date|timestamp/i,
    [
      "2030-01-31T12:00:00Z",
      "2030-01-31T12:00:00.5+02:00",
      "2030-01-31",
      "2030-01-31T12:00:00",
      "2030-01-31 12:00:00Z",
      "2030-13-31T12:00:00Z",
      "2030-01-31T12:00Z",
      "12:00",
      "2030",
    ],
    ["timestamp"],
    match("^\\d{4}-\\d\\d-\\d\\d$", "be a date, such as `2030-01-31`"),
    match(
      "^\\d{4}-(0\\d|1[0-2])-[0-3]\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?(Z|[-+]\\d\\d:\\d\\d)$",
      "be a timestamp, such as `2030-01-31T12:00:00Z`",
    ),
    match("^[-+]?\\d", "be a date, such as `2030-01-31T12:00:00Z`"),
  ),
  ...family(
    /duration|timeout/i,
    ["30s", "5m", "1h30m", "24h", "1.5h", "300ms", "3600s", "720h", "-1h", "0", "30", "1d", "5 m", "10us"],
    match("^[-+]?(0|((\\d+\\.?\\d*|\\.\\d+)(ns|us|µs|μs|ms|s|m|h))+)$", "be a duration, such as `30s` or `1h30m`"),
  ),
  ...firm(
    /'P' period|ISO.?8601|RFC.?3339 duration|as a period/i,
    [
      "PT5M",
      "PT1H",
      "P1D",
      "P7D",
      "P30D",
      "P1Y",
      "P1W",
      "P1M",
      "PT30S",
      "PT0.5S",
      "P1DT12H",
      "pt5m",
      "-P1D",
      "P",
      "PT",
      "P1H",
      "PT5",
    ],
    match("^[-+]?P", "be an ISO 8601 duration, such as `PT5M` or `P1D`"),
    match("(?i)[\\d.,][YMWDHS]T?$", "be an ISO 8601 duration with a number and a unit, such as `PT5M`"),
    match("(?i)^[-+]?P([-\\d.,]+[YMWD])*(T([-\\d.,]+[HMS])*)?$", "be an ISO 8601 duration, such as `PT5M` or `P1D`"),
  ),
  ...family(
    /\bur[li]s?\b|_ur[li]|\bhost\b|scheme|path segments/i,
    [
      "https://example.com",
      "https://example.com/qz/xv?k=w",
      "http://example.com",
      "HTTPS://example.com",
      "ftp://example.com",
      "s3://example/qz",
      "sb://example.com/",
      "gs://example/qz",
      "wss://example.com",
      "example.com",
      "//example.com",
      "/qz/xv",
      "https://",
      "https://qz xv.com",
      "urn:qz:xv",
      "api://example",
    ],
    match("^([a-zA-Z][a-zA-Z0-9+.-]*:)?//[^/?#]", "be a URL with a host, such as `https://example.com`"),
    match("^(https|s3)://[^/]", "be a URI that starts with `s3://` or `https://`"),
    match("^s3://[^/]", "be a URI that starts with `s3://`"),
    match("(?i)^https://", "be a URL that starts with `https://`"),
    match("(?i)^https?://", "be a URL that starts with `http://` or `https://`"),
    match("^[a-zA-Z][a-zA-Z0-9+.-]*:", "be a URI that starts with a scheme, such as `https:`"),
    noMatch("^[^/]*//[^/?#@]* [^/?#@]*([/?#]|$)", "have no space in its host"),
  ),
  ...firm(
    /path segments|Key.?Vault|nested item|Managed.?HSM/i,
    ["keys", "secrets", "certificates", "qz"]
      .flatMap((kind) =>
        ["", "/0123456789abcdef0123456789abcdef"].map(
          (version) => `https://example.vault.azure.net/${kind}/example${version}`,
        ),
      )
      .concat(
        "https://example.managedhsm.azure.net/keys/example",
        "https://example.managedhsm.azure.net/keys/example/0123456789abcdef0123456789abcdef",
        "https://example.vault.azure.net/",
      ),
    ...[
      ["[^/]+", "item"],
      ["keys", "key"],
      ["secrets", "secret"],
      ["certificates", "certificate"],
    ].flatMap(([kind, noun]) =>
      [
        ["(/[^/]*)?", ""],
        ["/[^/]+", ", with its version"],
        ["", ", without a version"],
      ].map(([version, note]) =>
        match(`(?i)^(?:[^/]*//[^/]*)?/*${kind}/[^/]*${version}/*$`, `be the URL of a Key Vault ${noun}${note}`),
      ),
    ),
  ),
  ...family(
    /resource id|Azure ID|scope| ID\b/i,
    [
      `${GROUP}/providers/Microsoft.Qz/things/example`,
      GROUP,
      GROUP.toLowerCase(),
      `/subscriptions/${UUID}`,
      `${GROUP}/providers`,
      `${GROUP}/`,
      "/providers/Microsoft.Management/managementGroups/example",
      "/qz/xv",
      `https://example.com${GROUP}`,
      "/",
    ],
    match("^(/|[a-zA-Z][a-zA-Z0-9+.-]*:)", "be a whole Azure id, which starts with `/`, and not a name"),
    match(
      "^([a-z]+://[^/]*)?/[^/]+/[^/]+(/[^/]+/[^/]+)*/?([?#].*)?$",
      "be a whole Azure id, whose parts come in pairs",
    ),
    match("/subscriptions/[^/]", "be a whole Azure id, which starts with `/subscriptions/`"),
  ),
  ...firm(
    /e-?mail/i,
    ["pat@example.com", "pat.q+z@mail.example.co.uk", "pat@example", "Pat <pat@example.com>", "@example.com", "pat@"],
    match(".@.", "be an email address"),
  ),
  ...family(
    /IAM members/,
    [
      "user:pat@example.com",
      "serviceAccount:qz@example.iam.gserviceaccount.com",
      "domain:example.com",
      "allUsers",
      "projectOwners",
      "projectReaders",
      "projectWriters",
      "deleted:user:pat@example.com",
      "pat@example.com",
      "user:",
      ":qz",
    ],
    match(
      ".:.|projectOwners|projectReaders|projectWriters|allUsers|allAuthenticatedUsers",
      "start with its kind, as in `user:pat@example.com`",
    ),
    noMatch("deleted:", "not be a deleted member"),
  ),
  ...family(
    /\bint\b|integer|ParseInt|Atoi|float|number|percent/i,
    ["1", "10", "0", "-1", "+1", "1.5", "1e3", "50%", "010"],
    match("^[-+]?\\d+$", "be a whole number"),
    match("^[-+]?\\d+%?$", "be a whole number or a percentage"),
    match("(?i)^[-+]?([\\d.]+(e[-+]?\\d+)?|inf(inity)?|nan|0x.*)$", "be a number"),
  ),
  ...family(/be a domain/, [], match("\\.", "be a domain name, with a dot in it")),
  ...family(
    /ROLE:entity/,
    ["OWNER:user-pat@example.com", "READER:allUsers"],
    match("^[^:]*:[^:]*$", "be a role and an entity, such as `READER:allUsers`"),
  ),
  ...family(
    /bool/i,
    ["true", "false", "1", "0", "t", "F", "TRUE", "False", "yes"],
    match("^(1|0|[tTfF]|true|TRUE|True|false|FALSE|False)$", "be `true` or `false`"),
  ),
  ...family(
    /octal/,
    ["0644", "644", "0", "0777", "01000", "0888", "00644"],
    match("^0", 'be an octal number in quotes that starts with `0`, such as `"0644"`'),
    match("^[-+]?[0-7]+$", "have only the digits from 0 to 7"),
    noMatch("^0*[1-7][0-7]{3,}$", "be at most `0777`"),
  ),
  ...family(
    /quantit/,
    ["1", "500m", "1Gi", "1.5G", "1e3", "128Mi", "1gi", "1GB", "1K", "1k", "1 Gi", "Gi", "1mi", ".5", "1n"],
    match("^[-+]?\\d*\\.?\\d*([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d+)?$", "be a quantity, such as `500m` or `1Gi`"),
  ),
  ...family(
    /name part must|prefix part/,
    [
      "example.com/name",
      "Example.com/name",
      "example.com/",
      "/name",
      "qz/xv/kw",
      `example.com/${"q".repeat(63)}`,
      `example.com/${"q".repeat(64)}`,
    ],
    match(`^([^/]*/)?${K8S_NAME}$`, "have a name of letters, digits and `-_.`, with a letter or digit at each end"),
    match("^([^/]*|[a-zA-Z0-9]([-a-zA-Z0-9.]*[a-zA-Z0-9])?/.*)$", "have a DNS name before its `/`"),
    match("^([^/]*|[^/A-Z]*/.*)$", "have no capitals before its `/`"),
    noMatch("[^/]{64}$", "have a name of at most 63 characters"),
  ),
  ...family(
    /hh24:mi|window/i,
    [
      "03:00-04:00",
      "23:30-00:30",
      "3:00-4:00",
      "24:00-25:00",
      "sun:03:00-sun:04:00",
      "Mon:03:00-Tue:04:00",
      "sunday:03:00-sunday:04:00",
      "sun:03:00",
    ],
    match(`^${TIME}-${TIME}$`, "be two times, such as `03:00-04:00`"),
    match(`(?i)^${DAY_TIME}-${DAY_TIME}$`, "be two days and times, such as `sun:03:00-sun:04:00`"),
  ),
  ...family(
    /HH.?:.?(mm|00)/i,
    ["03:00", "23:30", "3:00", "24:00", "03:00:00", "03:60"],
    match("^[-+]?[\\d.]+:\\d+(:[\\d.]+)*$", "be a time, such as `03:00`"),
    match(`^${TIME}$`, "be a time, such as `03:00`"),
    match("^0?(1?\\d|2[0-3]):00$", "be a whole hour, such as `03:00`"),
  ),
  ...firm(
    /\bcron\b/i,
    [
      "0 3 * * *",
      "*/5 * * * MON-FRI",
      "@daily",
      "@every 5m",
      "0 0 3 * * *",
      "0 3 * *",
      "TZ=UTC 0 3 * * *",
      "cron(0 3 * * ? *)",
    ],
    match("^\\s*(\\S*TZ=\\S+ +)?(@.*|(\\S+\\s+){4}\\S+)\\s*$", "be a schedule of five fields, such as `0 3 * * *`"),
  ),
  ...family(
    /(\b|_)ports?(\b|_)/i,
    ["80", "80-443", "65535", "65536", "0", "*", "80,443", "http"],
    match("^(\\*|\\d+(-\\d+)?)$", "be a port or a range of ports, such as `8000-8080`"),
  ),
];

/** Words with a mark in them (`qzx`), whose letters can be changed and repeated to find what a name may hold. */
export const WORDS = [
  "qzxvkwjq",
  "qzxv",
  "qzx",
  "Qzxvkw9j",
  "qzxvkwjqqzxvkwjqqzxv",
  "Qzxv9!kwjQ2#xvkw",
  "qzxv-kwjq",
  "QZXVKWJQ",
  "/qzxvkwjq/",
  "/qzxvkwjq",
  "qzxvkwjq.com",
  "qzxvkwjq.com.",
];

/** Values of other shapes. A check that takes a name may take some of these too. */
export const SHAPES = [
  "example",
  "1",
  "123456789012",
  "1.2.3",
  "7.0",
  "qz-0123456789abcdef0",
  UUID,
  "arn:aws:iam::123456789012:role/example",
  "arn:aws:lambda:us-east-1:123456789012:function:example",
  `${GROUP}/providers/Microsoft.Qz/things/example`,
  "projects/example/locations/global/things/example",
  "example.com:example-project",
  "https://example.com/example",
  "*.example.com",
  "pat@example.com",
  "10.0.0.4",
  "10.0.0.0/16",
  "2001:db8::1",
  "us-east-1",
  "2030-01-31T12:00:00Z",
  "03:00",
  "3600s",
  "PT5M",
  '{"qz":"xv"}',
  "en-US",
];

/** Special values that a check may accept beside its usual form. */
export const SPECIALS = ["*", "default", "$Default", "$LATEST", "$root", "$web", "$logs", "-1"];

/** Starts of names that a cloud keeps for itself. */
export const RESERVED = ["aws:", "aws-", "aws", "AWS", "sg-", "gcp-", "goog", "internal-", "alias/aws/"];
