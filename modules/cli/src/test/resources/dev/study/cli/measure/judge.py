"""A judge that does as the delivery's say.txt says. A word given as an argument stands in for `babble` and `hang`."""

import json
import os
import sys
import time
from pathlib import Path

turn = json.loads(Path(os.environ["STUDY_TURN"]).read_text())
fact = turn["observations"][0]
word = json.loads(Path(fact["contentPath"]).read_text())["content"].split()[0]
if word in ("babble", "hang") and len(sys.argv) > 1:
    word = sys.argv[1]
if word == "hang":
    time.sleep(600)
claim = {"obligationId": "works", "judgment": word}
if word == "indeterminate":
    claim["reasoning"] = "The file does not settle it."
else:
    claim["evidence"] = [{"observationRef": fact["ref"], "supports": "The file says so."}]
proposal = {
    "format": "compact-v2",
    "judgment": word,
    "claims": [claim],
    "findings": [{"id": "f1", "obligationIds": ["works"], "description": "It does not."}] if word == "fail" else [],
    "sourceReviews": [{"sourceId": "spec", "complete": True}],
}
print("Looks fine to me!" if word == "babble" else json.dumps(proposal))
