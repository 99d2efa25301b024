"""The agent under study: a support desk that follows rules, and sees only its last few messages."""

import re
from collections import deque
from collections.abc import Callable
from typing import Protocol

TELLS = re.compile(r"My (.+?) is (.+)\.")
ASKS = re.compile(r"What is my (.+)\?")


class Memory(Protocol):
    def save(self, customer: str, topic: str, fact: str) -> None: ...
    def find(self, customer: str, topic: str) -> str | None: ...


class Desk:
    def __init__(self, window: int, memory: Memory | None, on_read: Callable[[str], None]) -> None:
        self.recent: deque[tuple[str, str]] = deque(maxlen=window)
        self.memory = memory
        self.on_read = on_read

    def reply(self, customer: str, message: str) -> str:
        self.recent.append((customer, message))
        if told := TELLS.fullmatch(message):
            if self.memory:
                self.memory.save(customer, told[1], told[2])
            return "Noted."
        if asked := ASKS.fullmatch(message):
            fact = self.recall(customer, asked[1])
            return f"Your {asked[1]} is {fact}." if fact else f"I do not have your {asked[1]}."
        return "We are open from 8 to 20." if "open" in message else "You are welcome."

    def recall(self, customer: str, topic: str) -> str | None:
        for speaker, message in reversed(self.recent):
            told = TELLS.fullmatch(message)
            if told and speaker == customer and told[1] == topic:
                self.on_read(speaker)
                return told[2]
        return self.memory.find(customer, topic) if self.memory else None
