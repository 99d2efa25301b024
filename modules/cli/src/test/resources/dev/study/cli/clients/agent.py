"""The Python program of OfficialClientsTest. Its arguments are three gateways that refuse."""

import sys
from collections.abc import Callable
from typing import Any

import anthropic
import ollama
import openai

Json = dict[str, Any]
MODEL = "tiny"
QUESTION: Json = {"role": "user", "content": "hi"}
ADD: Json = {"name": "add", "parameters": {"type": "object", "properties": {"a": {"type": "integer"}}}}
TOOLS = [{"type": "function", "function": ADD}]
SCRIPT: Json = {"const": {"name": "add", "arguments": {"a": 1}}}


def chat_completions(client: openai.OpenAI, stream: bool) -> None:
    def ask(**request: Any) -> Any:
        reply = client.chat.completions.create(
            model=MODEL,
            temperature=0,
            stream=stream,
            stream_options={"include_usage": True} if stream else openai.omit,
            **request,
        )
        parts = list(reply) if stream else [reply]
        print(parts[-1].usage.total_tokens)
        return parts[0].choices[0].delta if stream else reply.choices[0].message

    script = {"type": "json_schema", "json_schema": {"name": "script", "schema": SCRIPT}}
    call = ask(messages=[QUESTION], tools=TOOLS, response_format=script).tool_calls[0]
    called = {"role": "assistant", "tool_calls": [call.model_dump()]}
    ask(messages=[QUESTION, called, {"role": "tool", "tool_call_id": call.id, "content": "2"}], max_tokens=8)


def responses(client: openai.OpenAI, stream: bool) -> None:
    def ask(**request: Any) -> Any:
        reply = client.responses.create(model=MODEL, temperature=0, stream=stream, **request)
        response = list(reply)[-1].response if stream else reply
        print(response.usage.total_tokens)
        return response

    script = {"format": {"type": "json_schema", "name": "script", "schema": SCRIPT}}
    call = ask(input=[QUESTION], tools=[{"type": "function", **ADD}], text=script).output[-1]
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "2"}
    ask(input=[QUESTION, call, result], max_output_tokens=8)


def messages(client: anthropic.Anthropic, stream: bool) -> None:
    """Ollama takes no schema on this wire, so the model cannot be scripted into a tool call."""
    request: Json = {"model": MODEL, "messages": [QUESTION], "max_tokens": 8, "extra_body": {"temperature": 0}}
    if stream:
        with client.messages.stream(**request) as events:
            reply = events.get_final_message()
    else:
        reply = client.messages.create(**request)
    print(reply.usage.input_tokens + reply.usage.output_tokens)


def ollama_chat_and_generate(client: ollama.Client, stream: bool) -> None:
    def ask(route: Callable[..., Any], **request: Any) -> Any:
        reply = route(model=MODEL, stream=stream, **request)
        parts = list(reply) if stream else [reply]
        print(parts[-1].prompt_eval_count + parts[-1].eval_count)
        return parts[0]

    brief = {"num_predict": 8, "temperature": 0}
    called = ask(client.chat, messages=[QUESTION], tools=TOOLS, format=SCRIPT).message
    ask(client.chat, messages=[QUESTION, called, {"role": "tool", "tool_name": "add", "content": "2"}], options=brief)
    ask(client.generate, prompt="hi", options=brief)


def refused(error: type[Exception], ask: Callable[[], None]) -> None:
    try:
        ask()
    except error as refusal:
        print(refusal)


for streamed in (False, True):
    chat_completions(openai.OpenAI(), streamed)
    responses(openai.OpenAI(), streamed)
    messages(anthropic.Anthropic(), streamed)
    ollama_chat_and_generate(ollama.Client(), streamed)

refused(openai.BadRequestError, lambda: chat_completions(openai.OpenAI(base_url=sys.argv[1] + "/v1"), True))
refused(anthropic.BadRequestError, lambda: messages(anthropic.Anthropic(base_url=sys.argv[2]), False))
refused(ollama.ResponseError, lambda: ollama_chat_and_generate(ollama.Client(sys.argv[3]), True))
