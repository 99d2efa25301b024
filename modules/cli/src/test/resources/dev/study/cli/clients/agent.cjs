// @ts-check
// The Node program of OfficialClientsTest. Its arguments are the openai package's folder and a gateway that refuses.
const [folder, refusing] = process.argv.slice(2);
/** @type {typeof import("openai")} */
const { OpenAI, BadRequestError } = require(folder);

const MODEL = { model: "tiny", temperature: 0 };
const QUESTION = { role: "user", content: "hi" };
const ADD = { name: "add", parameters: { type: "object", properties: { a: { type: "integer" } } } };
const SCRIPT = { name: "script", schema: { const: { name: "add", arguments: { a: 1 } } } };

/**
 * @param {any} reply
 * @param {boolean} stream
 * @returns {Promise<any[]>} a stream's events, or the one whole reply
 */
async function parts(reply, stream) {
  const all = [];
  for await (const part of stream ? reply : [reply]) all.push(part);
  return all;
}

/**
 * @param {import("openai").OpenAI} client
 * @param {boolean} stream
 */
async function chatCompletions(client, stream) {
  /** @param {any} request */
  async function ask(request) {
    const usage = stream ? { stream_options: { include_usage: true } } : {};
    const all = await parts(await client.chat.completions.create({ ...MODEL, stream, ...usage, ...request }), stream);
    console.log(all.at(-1).usage.total_tokens);
    return all[0].choices[0][stream ? "delta" : "message"];
  }
  const called = await ask({
    messages: [QUESTION],
    tools: [{ type: "function", function: ADD }],
    response_format: { type: "json_schema", json_schema: SCRIPT },
  });
  const result = { role: "tool", tool_call_id: called.tool_calls[0].id, content: "2" };
  await ask({ messages: [QUESTION, called, result], max_tokens: 8 });
}

/**
 * @param {import("openai").OpenAI} client
 * @param {boolean} stream
 */
async function responses(client, stream) {
  /** @param {any} request */
  async function ask(request) {
    const last = (await parts(await client.responses.create({ ...MODEL, stream, ...request }), stream)).at(-1);
    const response = stream ? last.response : last;
    console.log(response.usage.total_tokens);
    return response.output.at(-1);
  }
  const call = await ask({
    input: [QUESTION],
    tools: [{ type: "function", ...ADD }],
    text: { format: { type: "json_schema", ...SCRIPT } },
  });
  const result = { type: "function_call_output", call_id: call.call_id, output: "2" };
  await ask({ input: [QUESTION, call, result], max_output_tokens: 8 });
}

async function main() {
  for (const stream of [false, true]) {
    await chatCompletions(new OpenAI(), stream);
    await responses(new OpenAI(), stream);
  }
  await responses(new OpenAI({ baseURL: `${refusing}/v1` }), true).catch((error) => {
    if (!(error instanceof BadRequestError)) throw error;
    console.log(error.message);
  });
}

main();
