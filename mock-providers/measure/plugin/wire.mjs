// The messages of the plugin protocol, versions 5 and 6, and one gRPC call.
//
// Only the fields that are used are declared. The library skips the others.
// OpenTofu: docs/plugin-protocol/tfplugin5.proto and tfplugin6.proto
import protobuf from "protobufjs";

/** The versions differ only in the last fields of an attribute. */
const messages = (/** @type {string} */ attributeEnd) =>
  protobuf.parse(`
    syntax = "proto3";
    message Value { bytes msgpack = 1; }
    message Raw { bytes json = 1; }
    message Step { oneof selector { string attribute = 1; string key = 2; int32 index = 3; } }
    message Path { repeated Step steps = 1; }
    message Diagnostic { int32 severity = 1; string summary = 2; string detail = 3; Path path = 4; }
    message Abilities { bool writeOnly = 2; }

    message Attribute {
      string name = 1; bytes type = 2; bool required = 4; bool optional = 5; bool computed = 6; bool sensitive = 7;
      bool deprecated = 9; ${attributeEnd}
    }
    message Object { repeated Attribute attributes = 1; int32 nesting = 3; }
    message Nested { string name = 1; Block block = 2; int32 nesting = 3; int32 min = 4; int32 max = 5; }
    message Block { repeated Attribute attributes = 2; repeated Nested blocks = 3; bool deprecated = 6; }
    message Schema { int32 version = 1; Block block = 2; }
    message Parameter { string name = 1; bytes type = 2; }
    message Result { bytes type = 1; }
    message Function { repeated Parameter parameters = 1; Parameter variadic = 2; Result result = 3; }
    message Failure { string text = 1; optional int32 argument = 2; }

    message SchemasRequest {}
    message SchemasResponse {
      Schema provider = 1; map<string, Schema> resource = 2; map<string, Schema> data = 3;
      repeated Diagnostic diagnostics = 4; map<string, Function> functions = 7; map<string, Schema> ephemeral = 8;
    }
    message ConfigureRequest { string version = 1; Value config = 2; Abilities abilities = 3; }
    message ConfigureResponse { repeated Diagnostic diagnostics = 1; }
    message ValidateRequest { string type = 1; Value config = 2; Abilities abilities = 3; }
    message ValidateResponse { repeated Diagnostic diagnostics = 1; }
    message PlanRequest {
      string type = 1; Value prior = 2; Value proposed = 3; Value config = 4; bytes private = 5; Abilities abilities = 7;
    }
    message PlanResponse {
      Value planned = 1; repeated Path replacing = 2; bytes private = 3; repeated Diagnostic diagnostics = 4; bool sdk = 5;
    }
    message ReadRequest { string type = 1; Value config = 2; }
    message ReadResponse { Value state = 1; repeated Diagnostic diagnostics = 2; }
    message UpgradeRequest { string type = 1; int32 version = 2; Raw state = 3; }
    message UpgradeResponse { Value state = 1; repeated Diagnostic diagnostics = 2; }
    message MoveRequest { string provider = 1; string from = 2; int32 version = 3; Raw state = 4; string to = 5; }
    message MoveResponse { Value state = 1; repeated Diagnostic diagnostics = 2; }
    message CallRequest { string name = 1; repeated Value arguments = 2; }
    message CallResponse { Value result = 1; Failure error = 2; }
  `).root;

const ROOTS = { 5: messages("bool writeOnly = 10;"), 6: messages("Object nested = 10; bool writeOnly = 11;") };

/** The stem of each call's messages, its method in version 5, and that in version 6 if it differs. */
const CALLS = {
  schemas: ["Schemas", "GetSchema", "GetProviderSchema"],
  configure: ["Configure", "Configure", "ConfigureProvider"],
  resource: ["Validate", "ValidateResourceTypeConfig", "ValidateResourceConfig"],
  data: ["Validate", "ValidateDataSourceConfig", "ValidateDataResourceConfig"],
  ephemeral: ["Validate", "ValidateEphemeralResourceConfig"],
  plan: ["Plan", "PlanResourceChange"],
  read: ["Read", "ReadDataSource"],
  upgrade: ["Upgrade", "UpgradeResourceState"],
  move: ["Move", "MoveResourceState"],
  function: ["Call", "CallFunction"],
};

/** @typedef {keyof typeof CALLS} Call */

/** A gRPC message starts with a flag for compression and its length. */
const HEADER_BYTES = 5;

/**
 * Rejects if the provider ends, refuses the call, or does not answer in time.
 * @param {import("node:http2").ClientHttp2Session} session
 * @param {5 | 6} protocol
 * @param {Call} call
 * @param {object} request
 * @param {number} timeoutMs
 * @returns {Promise<any>}
 */
export function send(session, protocol, call, request, timeoutMs) {
  const [stem, older, newer = older] = CALLS[call];
  const body = ROOTS[protocol].lookupType(`${stem}Request`).encode(request).finish();
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32BE(body.length, 1);
  const path = `/tfplugin${protocol}.Provider/${protocol === 5 ? older : newer}`;
  return new Promise((resolve, reject) => {
    const headers = { ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" };
    const stream = session.request(headers);
    const timer = setTimeout(() => stream.destroy(new Error(`${path} took too long`)), timeoutMs);
    /** @type {Buffer[]} */
    const chunks = [];
    /** @type {import("node:http2").IncomingHttpHeaders} */
    let status = {};
    // A refusal has only one set of headers.
    for (const event of ["response", "trailers"]) stream.on(event, (given) => (status = given));
    stream.on("data", (chunk) => chunks.push(/** @type {Buffer} */ (chunk)));
    stream.on("error", reject);
    stream.on("close", () => {
      clearTimeout(timer);
      if (status["grpc-status"] !== "0") return reject(new Error(`${path}: ${status["grpc-message"] ?? "no answer"}`));
      resolve(ROOTS[protocol].lookupType(`${stem}Response`).decode(Buffer.concat(chunks).subarray(HEADER_BYTES)));
    });
    stream.end(Buffer.concat([header, body]));
  });
}
