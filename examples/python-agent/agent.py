"""A shop assistant on the official openai client. It reads a question on stdin and prints its answer."""

import argparse
import json
import sys

from openai import OpenAI
from openai.types.chat import ChatCompletionFunctionToolParam, ChatCompletionMessageParam

MOST_TURNS = 4
STOCK = {"kettle": 17, "lamp": 42, "stool": 8}
STOCK_TOOL: ChatCompletionFunctionToolParam = {
    "type": "function",
    "function": {
        "name": "stock",
        "description": "How many of an item the shop has",
        "parameters": {
            "type": "object",
            "properties": {"item": {"type": "string", "description": "The item's name, in the singular"}},
            "required": ["item"],
        },
    },
}


def stock(arguments: str) -> str:
    try:
        return str(STOCK[json.loads(arguments)["item"]])
    except (ValueError, KeyError, TypeError):
        return f"error: item must be one of {', '.join(STOCK)}"


def answer(model: str, question: str) -> str:
    client = OpenAI()  # reads OPENAI_BASE_URL and OPENAI_API_KEY, which Study sets
    messages: list[ChatCompletionMessageParam] = [{"role": "user", "content": question}]
    for _ in range(MOST_TURNS):
        completion = client.chat.completions.create(model=model, messages=messages, tools=[STOCK_TOOL], temperature=0)
        reply = completion.choices[0].message
        calls = [call for call in reply.tool_calls or [] if call.type == "function"]
        if not calls:
            return reply.content or ""
        for call in calls:
            name, arguments = call.function.name, call.function.arguments
            messages.append(
                {
                    "role": "assistant",
                    "tool_calls": [
                        {"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}}
                    ],
                }
            )
            messages.append({"role": "tool", "tool_call_id": call.id, "content": stock(arguments)})
    return "I could not find out."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    print(answer(parser.parse_args().model, sys.stdin.read()))
