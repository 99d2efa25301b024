"""A tool: its arguments arrive on stdin as JSON, and the model is told what it prints."""

import json
import sys
from pathlib import Path

stock: dict[str, int] = json.loads(Path("stock.json").read_text(encoding="utf-8"))
item = str(json.load(sys.stdin)["item"]).lower().removesuffix("s")
if item not in stock:
    sys.exit(f"no such item; the items are {', '.join(stock)}")
print(f"The warehouse has {stock[item]} {item}s.")
