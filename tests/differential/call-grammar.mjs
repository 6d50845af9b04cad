// Calls of the function library, by the kind of their result. Each takes the tools of expression-grammar.mjs.

/** A form from its text: `<kind>` is an operand, and `«a|b»` is a choice. */
const call =
  (text) =>
  ({ e, pick }) =>
    text.replace(/«(.*?)»/g, (_, choices) => pick(choices.split("|"))).replace(/<(\w+)>/g, (_, kind) => e(kind));

const calls = (...texts) => texts.map(call);

export const CALLS = {
  string: calls(
    "«lower|title|strrev|chomp|base64encode|urlencode|md5|sha256|basename|dirname|nonsensitive»(<string>)",
    "«trim|trimprefix|trimsuffix»(<string>, <string>)",
    "substr(<string>, <number>, <number>)",
    'replace(<string>, «<string>|"/[a-c]/"|"/(.)$/"», «<string>|"$1"»)',
    "indent(«0|2», <string>)",
    'format("«%d|%5.1f|%q|%t|%#v|%-4s|%03d|%x|%e|%g|%.1s|%+v|%[1]v%[1]v»", <any>)',
    "format(<string>, <sequence>...)",
    "yamlencode(<any>)",
    'regex("«.|[a-z]+|^(a)?»", <string>)',
    "«one|tostring»(<any>)",
    "element(<sequence>, <number>)",
    "join(<string>, <sequence>, <sequence>)",
    'cidrsubnet(«"10.0.0.0/16"|"fd00::/56"|<string>», <number>, <number>)',
    'cidrhost("10.1.0.0/24", <number>)',
    'formatdate(«"YYYY-MM"|<string>», timeadd("2020-01-31T00:00:00Z", "${<number>}h"))',
    "base64decode(base64encode(<string>))",
    '"${<any>}"',
    '" ${~ <string> ~} %{ if <bool> ~} a %{~ endif }"',
  ),
  number: calls(
    "«abs|ceil|floor|signum|tonumber»(<number>)",
    "«min|max»(<number>, <number>)",
    "pow(<number>, «0|1|2|-1»)",
    "parseint(<string>, «2|10|16|<number>»)",
    "sum(<sequence>)",
    "index(<sequence>, <any>)",
    "tonumber(<string>)",
    "(<number> / <number>)",
    "(<string> + <number>)",
  ),
  bool: calls(
    "«alltrue|anytrue»(«<sequence>|[<bool>, <bool>]»)",
    "«endswith|startswith|strcontains»(<string>, <string>)",
    "contains(<sequence>, <any>)",
    "tobool(«<string>|<bool>»)",
    "(<any> «==|!=» <any>)",
    'cidrcontains("10.0.0.0/8", «"10.1.2.3"|<string>»)',
  ),
  sequence: calls(
    "split(<string>, <string>)",
    'regexall("«[a-z]|(.)(.)»", <string>)',
    'formatlist("«%s-%v|%v%v|%d%s»", <any>, <any>)',
    "slice(<sequence>, «0|<number>», <number>)",
    "chunklist(<sequence>, <number>)",
    "«sort|nonsensitive|ephemeralasnull»(<sequence>)",
    "«setintersection|setsubtract|setproduct»(<sequence>, <sequence>)",
    "matchkeys(<sequence>, <sequence>, <sequence>)",
    "range(«<number>|<number>, <number>|0, 2, <number>»)",
    "«flatten|tolist|toset|distinct»([<any>, <any>])",
    "concat(<sequence>...)",
    "«jsondecode(jsonencode|yamldecode(yamlencode»(<sequence>))",
  ),
  mapping: calls(
    "zipmap(<sequence>, <sequence>)",
    "transpose(<mapping>)",
    "merge(«<sequence>...|<mapping>, null|<mapping>|<any>, <mapping>»)",
    "tomap({ a = <any>, b = <any> })",
    "«nonsensitive|ephemeralasnull»(<mapping>)",
    "«jsondecode(jsonencode|yamldecode(yamlencode»(<mapping>))",
    "lookup(<mapping>, <string>«|, <any>»)",
  ),
};
