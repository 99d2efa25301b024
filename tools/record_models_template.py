"""Writes the outputs that `study init --template models` holds. It needs torch, transformers and PyYAML."""

import csv
from importlib import import_module
from pathlib import Path

TEMPLATE = Path(__file__).parents[1] / "modules/cli/src/main/resources/dev/study/cli/init/models"


def main() -> None:
    # Imported by name, so that the type checker does not need them installed.
    transformers, yaml = import_module("transformers"), import_module("yaml")
    prompt = yaml.safe_load((TEMPLATE / "study.yaml").read_text(encoding="utf-8"))["input"]
    with (TEMPLATE / "data.csv").open(encoding="utf-8", newline="") as data:
        rows = list(csv.DictReader(data))
    for size in ("small", "base"):
        tokenizer = transformers.AutoTokenizer.from_pretrained(f"google/flan-t5-{size}")
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(f"google/flan-t5-{size}")
        for row in rows:
            asked = tokenizer(prompt.replace("{{message}}", row["message"]), return_tensors="pt")
            reply = model.generate(**asked, do_sample=False, max_new_tokens=16)
            row[size] = tokenizer.decode(reply[0], skip_special_tokens=True)
    with (TEMPLATE / "data.csv").open("w", encoding="utf-8", newline="") as data:
        writer = csv.DictWriter(data, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    main()
