"""A short conversation with clear decisions, and its files."""

import json

MESSAGES = (
    "I am building a web shop called Larkspur for 40 florists. Which database suits it?",
    "1. **MongoDB**: flexible documents.\n2. **PostgreSQL**: transactions and constraints.\n\nBoth are mature.",
    "Let's go with PostgreSQL, because payments need transactions.",
    "PostgreSQL it is. The schema goes in `db/schema.sql`. For background jobs there are Celery and Dramatiq.",
    "We decided to use Dramatiq instead of Celery for background jobs.",
    "Dramatiq needs a broker, and its workers start from `jobs/worker.py`.",
    "Let's deploy on Hetzner. Our staging server already listens on port 8443 behind the office firewall.",
    "Hetzner works well for that size.",
)


def save_chat(path, messages=MESSAGES):
    roles = ("user", "assistant")
    turns = [{"role": roles[index % 2], "content": content} for index, content in enumerate(messages)]
    path.write_text(json.dumps({"messages": turns}), encoding="utf-8")
    return path
